"""Converts the replies in a journal to those of a scenario."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import unquote

from twincast_runtime.host import parse_written
from twincast_runtime.host.storage import Recording, in_order
from twincast_runtime.values.json import JsonError, canonical, parse
from twincast_runtime.values.media import is_utf8
from twincast_runtime.values.work import finish

from ...json_texts import map_texts
from ..mock.playback import NO_REPLY, Received
from ..scenario import JudgeReply, ModelReply, Reply, ToolReply
from ..scenario.endpoints import Endpoint
from ..scenario.files import ScenarioFile
from ..scenario.steps import parse_step, without_fallback
from .credentials import Credentials

_STAND_IN_STATUS = 502
_HIGHEST_STATUS = 599
_FINISHES = {"length": "length", "refusal": "content_filter", "paused": "pause_turn"}
_CACHE_COUNTS = {"cached_tokens": "cached", "cache_write_tokens": "cache_write"}
_PLAYED_FAULTS: dict[str, dict[str, Any]] = {
    "connection_lost": {"fault": "reset"},
    "host_timeout": {"fault": "stall"},
    "malformed_reply": {"text": "This is not a model's reply."},
}


class RecordedResponder:
    """Answers each step as the live run was answered.

    `unplayable_faults` has, by step, each fault that the mock server cannot cause, and what
    stands in for it.
    """

    def __init__(self, recording: Recording, credentials: Credentials) -> None:
        self.unplayable_faults: dict[str, str] = {}
        self._entries = {unquote(step): entry for step, entry in recording.entries.items()}
        self._recording = recording
        self._clean = credentials.remove
        self.answers = [
            entry["reply"].get("approved") is True
            for entry in (self._entries[step] for step in in_order(list(self._entries)))
            if entry["kind"] == "approval"
        ]
        self._unasked = iter(self.answers)

    def approve(self, tool: str, args: Any) -> bool:
        return next(self._unasked, False)

    def reply(self, step: str, endpoint: Endpoint, request: Received) -> Reply:
        if step not in self._entries:
            return NO_REPLY
        reply: Mapping[str, Any] = self._entries[step]["reply"]
        is_judge = without_fallback(parse_step(step))[-1].section == "judge"
        shape = JudgeReply if is_judge else ModelReply if endpoint.kind == "model" else ToolReply
        if "fault" in reply:
            keys = self._failure(step, reply, endpoint)
        elif endpoint.kind == "model":
            keys = self._model_reply(reply, is_judge)
        elif endpoint.kind == "mcp":
            keys = self._tool_result(reply) | self._files(reply.get("files", []))
        elif endpoint.kind == "host":
            keys = self._returned(reply["value"], reply.get("files", []))
        elif "files" in reply:
            keys = self._files(reply["files"])
            keys |= {} if reply["status"] == 200 else {"status": reply["status"]}
        else:
            keys = self._response(reply["status"], reply["media_type"], reply["text"])
        return shape.model_validate(keys)

    def _failure(self, step: str, reply: Mapping[str, Any], endpoint: Endpoint) -> dict[str, Any]:
        code, detail = reply["fault"], reply["detail"]
        if code == "status":
            return self._response(detail["status"], "", detail["body"])
        if code == "host_raised":
            return {"error": self._literal(detail["message"])}
        if code == "provider_error" and detail.get("cause") == "ending":
            return {"finish": self._clean(detail["message"]), "usage": _usage(detail)}
        if code in _PLAYED_FAULTS:
            return _PLAYED_FAULTS[code]
        text = f"The live run met the fault {code}."
        if endpoint.kind == "host":
            self.unplayable_faults[step] = f"{code}, which the scenario plays as an exception"
            return {"error": text}
        self.unplayable_faults[step] = (
            f"{code}, which the scenario plays as HTTP {_STAND_IN_STATUS}"
        )
        return {"status": _STAND_IN_STATUS, "text": text}

    def _model_reply(self, reply: Mapping[str, Any], is_judge: bool) -> dict[str, Any]:
        keys: dict[str, Any] = {}
        calls = [{call["name"]: self._arguments(call)} for call in reply["calls"]]
        if is_judge and not calls and (verdict := _verdict(reply["text"])):
            keys["scores"] = self._clean(verdict["scores"])
            keys["feedback"] = self._literal(verdict["feedback"])
        elif reply["text"] or not calls:
            keys["say"] = self._literal(reply["text"])
        if calls:
            keys["call"] = calls[0] if len(calls) == 1 else calls
        if reply["finish"] in _FINISHES or (reply["finish"] == "tool_calls" and not calls):
            keys["finish"] = _FINISHES.get(reply["finish"], reply["finish"])
        return keys | {"usage": _usage(reply)}

    def _arguments(self, call: Mapping[str, Any]) -> Any:
        arguments = _structure(call["arguments"])
        return self._clean(arguments if isinstance(arguments, dict) else call["arguments"])

    def _tool_result(self, reply: Mapping[str, Any]) -> dict[str, Any]:
        text, structured = reply["text"], reply["structured"]
        content = {"content": self._literal(recorded_blocks(reply.get("parts", [text])))}
        if reply["is_error"]:
            if "parts" in reply:
                return {"error": "", **content}
            return {
                "error": self._literal(
                    text or ("" if structured is None else canonical(structured))
                )
            }
        if structured is None:
            return content if "parts" in reply else {"text": self._literal(text)}
        is_repeated = "parts" not in reply and (not text or _structure(text) == structured)
        return {"json": self._literal(structured), **({} if is_repeated else content)}

    def _returned(self, value: Any, files: list[Any]) -> dict[str, Any]:
        """A host function's value, which may have files anywhere."""

        def marked(item: Any) -> Any:
            if item in files:
                return {"file": distinct.index(item) + 1}
            if isinstance(item, dict):
                return {key: marked(member) for key, member in item.items()}
            return list(map(marked, item)) if isinstance(item, list) else item

        distinct = [file for index, file in enumerate(files) if file not in files[:index]]
        if value in files:
            return self._files([value])
        return {"json": self._literal(marked(value))} | self._files(distinct)

    def _files(self, files: list[Any]) -> dict[str, Any]:
        kept = [recorded_file(file, self._recording, self._clean) for file in files]
        kept = [
            file.model_copy(update={"text": escaped(file.text)}) if file.text else file
            for file in kept
        ]
        return {"file": kept[0] if len(kept) == 1 else kept} if kept else {}

    def _response(self, status: int, media_type: str, text: str) -> dict[str, Any]:
        keys: dict[str, Any] = {} if status == 200 else {"status": min(status, _HIGHEST_STATUS)}
        structure = _structure(text)
        if structure is not None:
            return keys | {"json": self._literal(structure)}
        # The media type decides only whether a bare number or string is read as JSON.
        if media_type.endswith("json"):
            keys["headers"] = {"content-type": "application/json"}
        return keys | {"text": self._literal(text)}

    def _literal(self, value: Any) -> Any:
        return escaped(self._clean(value))


def recorded_blocks(parts: list[Any]) -> list[Any]:
    """MCP blocks that give the same notes. A file that the run did not keep is made of zeros."""
    blocks: list[Any] = []
    remaining = iter(parts)
    for part in remaining:
        if isinstance(part, str):
            blocks.append(part)
        elif part["note"] in ("link", "described_link"):
            members = {key: value for key, value in part.items() if key != "note"}
            blocks.append({"type": "resource_link", **members})
        elif part["note"] == "resource":
            resource = {"uri": part["uri"], "text": next(remaining)}
            blocks.append({"type": "resource", "resource": resource})
        elif part["note"] == "unreadable":
            blocks.append({"type": part["type"]})
        else:
            blob = b64encode(bytes(part["size"])).decode()
            resource = {"uri": part.get("uri", ""), "mimeType": part["media_type"], "blob": blob}
            blocks.append({"type": "resource", "resource": resource})
    return blocks


def _usage(counts: Mapping[str, Any]) -> dict[str, int]:
    """Budgets of tokens and cost decide by these."""
    usage = {name: counts.get(name, 0) for name in ("input_tokens", "output_tokens")}
    return usage | {key: counts[name] for name, key in _CACHE_COUNTS.items() if name in counts}


def recorded_file(
    file: Mapping[str, Any], recording: Recording, clean: Callable[[str], str]
) -> ScenarioFile:
    """A journal lacks the contents of files that the run refused, so those are left empty."""
    content = b64decode(recording.contents.get(file["id"], ""))
    kept = ScenarioFile.of(clean(file["name"]), file["media_type"], content)
    return kept.model_copy(update={"text": clean(kept.text)}) if kept.text else kept


def texts_of_files(recording: Recording) -> list[str]:
    contents = map(b64decode, recording.contents.values())
    return [content.decode("utf-8-sig") for content in contents if is_utf8(content)]


def escaped(value: Any) -> Any:
    """Keeps a scenario from reading `${NAME}` in the value as a variable."""
    return map_texts(value, _escape, _escape)


def _escape(text: str) -> str:
    return text.replace("${", "$${")


def _structure(text: str) -> Any:
    """The object or array that the text holds, or None."""
    try:
        value = parse(text)
    except JsonError:
        return None
    return value if isinstance(value, dict | list) else None


def _verdict(text: str) -> Mapping[str, Any] | None:
    match finish(parse_written(text)):
        case {"scores": dict(scores), "feedback": str(feedback), **others} if not others:
            return {"scores": scores, "feedback": feedback}
    return None
