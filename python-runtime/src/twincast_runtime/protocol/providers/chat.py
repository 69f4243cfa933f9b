"""The `openai-compatible` provider: chat completions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from ...values.fields import count_at, list_at, text_at, value_at
from ...values.json import Json
from ...values.large_json import parsing
from ...values.template import as_text
from ...values.work import Work
from ..effects import Fault, ModelReply, ToolCall, fault
from ..files import File
from .attachments import Attachment, as_data_url, form_of, parts_of
from .errors import reported_error
from .messages import Message, attachments_of

# Gemini, DeepSeek and OpenRouter refuse the next turn unless these come back.
_OPAQUE_FIELDS = ("extra_content", "reasoning", "reasoning_content", "reasoning_details")

_FINISHES: dict[str, Literal["tool_calls", "length", "refusal"]] = {
    "tool_calls": "tool_calls",
    "length": "length",
    "content_filter": "refusal",
}


def encode(system: str, messages: list[Message]) -> dict[str, Json]:
    """A tool's message holds only text, so its files follow the last of one reply's results."""
    encoded: list[Json] = [{"role": "system", "content": system}] if system else []
    waiting: list[Attachment] = []
    for index, message in enumerate(messages, start=1):
        encoded.append(_encode_message(message))
        if message["role"] == "tool":
            waiting += attachments_of(message)
        if waiting and (index == len(messages) or messages[index]["role"] != "tool"):
            encoded.append({"role": "user", "content": _encode_content("", waiting)})
            waiting = []
    return {"messages": encoded}


def decode(body: Json) -> ModelReply | Fault:
    if not isinstance(value_at(body, "choices", 0, "message"), dict):
        return reported_error(body) or fault("malformed_reply")
    assembly = _Assembly()
    assembly.add_chunk(body, "message")
    return assembly.reply()


def decode_stream(events: list[str]) -> Work[ModelReply | Fault]:
    assembly = _Assembly()
    for event in events:
        if event == "[DONE]":
            return assembly.reply()
        chunk = yield from parsing(event)
        if error := reported_error(chunk):
            return error
        assembly.add_chunk(chunk, "delta")
    return assembly.reply() if assembly.finish_reason else fault("broken_stream")


def follow_text() -> Callable[[Json], str]:
    return lambda chunk: _text_of(value_at(chunk, "choices", 0, "delta"))


def _encode_message(message: Message) -> Json:
    if message["role"] == "user":
        content = _encode_content(message["text"], attachments_of(message))
        return {"role": "user", "content": content}
    if message["role"] == "tool":
        return {"role": "tool", "tool_call_id": message["id"], "content": message["text"]}
    opaque = message["opaque"] if isinstance(message["opaque"], dict) else {}
    encoded: dict[str, Json] = {**opaque, "role": "assistant", "content": message["text"]}
    if message["calls"]:
        encoded["content"] = message["text"] or None
        encoded["tool_calls"] = [_encode_call(call) for call in message["calls"]]
    return encoded


def _encode_content(text: str, attachments: list[Attachment]) -> Json:
    return parts_of(text, attachments, "text", _encode_file) if attachments else text


def _encode_file(file: File) -> Json:
    if form_of(file) == "image":
        return {"type": "image_url", "image_url": {"url": as_data_url(file)}}
    return {"type": "file", "file": {"filename": file["name"], "file_data": as_data_url(file)}}


def _encode_call(call: ToolCall) -> Json:
    function = {"name": call["name"], "arguments": call["arguments"]}
    return {**call.get("opaque", {}), "id": call["id"], "type": "function", "function": function}


def _text_of(message: Json) -> str:
    content = value_at(message, "content")
    if isinstance(content, str):
        return content
    return "".join(text_at(part, "text") for part in list_at(content))


class _Assembly:
    """Gathers a reply from its chunks. A reply that is not streamed is a single chunk."""

    def __init__(self) -> None:
        self.finish_reason = ""
        self._refused = False
        self._texts: list[str] = []
        self._calls: list[ToolCall] = []
        self._calls_by_index: dict[int, ToolCall] = {}
        self._opaque: dict[str, Json] = {}
        self._usage: Json = None

    def add_chunk(self, chunk: Json, field: Literal["message", "delta"]) -> None:
        choice = value_at(chunk, "choices", 0)
        message = value_at(choice, field)
        self.finish_reason = text_at(choice, "finish_reason") or self.finish_reason
        self._refused = self._refused or text_at(message, "refusal") != ""
        if value_at(chunk, "usage") is not None:
            self._usage = value_at(chunk, "usage")
        self._texts.append(_text_of(message))
        for fragment in list_at(message, "tool_calls"):
            call = self._continued_call(fragment) if field == "delta" else None
            self._add_fragment(call or self._open_call(fragment), fragment)
        for name in _OPAQUE_FIELDS:
            self._add_opaque(name, value_at(message, name))

    def reply(self) -> ModelReply:
        reply: ModelReply = {
            "text": "".join(self._texts),
            "calls": self._calls,
            "finish": "refusal" if self._refused else _FINISHES.get(self.finish_reason, "stop"),
            "input_tokens": count_at(self._usage, "prompt_tokens") or 0,
            "output_tokens": count_at(self._usage, "completion_tokens") or 0,
        }
        if self._opaque:
            reply["opaque"] = self._opaque
        return reply

    def _continued_call(self, fragment: Json) -> ToolCall | None:
        """The call that a fragment adds to: that of its index, else the last. None for a new id."""
        index = count_at(fragment, "index")
        given_id = text_at(fragment, "id")
        call = None if index is None else self._calls_by_index.get(index)
        repeats_id = index is None and given_id != ""
        if (
            call is None
            and self._calls
            and (repeats_id or not text_at(fragment, "function", "name"))
        ):
            call = self._calls[-1]
        return call if call and given_id in ("", call["id"]) else None

    def _open_call(self, fragment: Json) -> ToolCall:
        call: ToolCall = {"id": text_at(fragment, "id"), "name": "", "arguments": ""}
        self._calls.append(call)
        index = count_at(fragment, "index")
        if index is not None:
            self._calls_by_index[index] = call
        return call

    def _add_fragment(self, call: ToolCall, fragment: Json) -> None:
        name = text_at(fragment, "function", "name")
        if name != call["name"]:
            call["name"] += name
        arguments = value_at(fragment, "function", "arguments")
        if arguments is not None:
            call["arguments"] += as_text(arguments)
        extra_content = value_at(fragment, "extra_content")
        if extra_content is not None:
            call["opaque"] = {"extra_content": extra_content}

    def _add_opaque(self, name: str, value: Json) -> None:
        earlier = self._opaque.get(name)
        if isinstance(earlier, str) and isinstance(value, str):
            self._opaque[name] = earlier + value
        elif isinstance(earlier, list) and isinstance(value, list):
            earlier.extend(value)
        elif value is not None:
            self._opaque[name] = value
