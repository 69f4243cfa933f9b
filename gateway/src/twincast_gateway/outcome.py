"""How a run paused or ended: its outcome, which is content, and its summary, which is not."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from twincast_runtime.host import Event

_EVENTS_FIRST = '{"events": '


class AttemptEvent(TypedDict):
    """Marks the start of an attempt, which voids all events before it.

    After an approval or a crash, a run emits its events again from the start.
    """

    type: Literal["attempt"]
    attempt: int


class OmittedEvent(TypedDict):
    """Says that the attempt has more events, which are not kept."""

    type: Literal["omitted"]


RunEvent: TypeAlias = Event | AttemptEvent | OmittedEvent
"""The `tool_result` of a call that failed also has a `message` and the `stop` that it causes."""


class Outcome(NamedTuple):
    """A run's result and the events that led to it, as the JSON that is stored.

    A result can have many megabytes, so it is read only where that holds nobody up.
    """

    text: str

    @classmethod
    def of(cls, result: Mapping[str, Any], events: Sequence[RunEvent]) -> Outcome:
        return cls(json.dumps({"events": events, "result": result}))

    @property
    def size(self) -> int:
        return len(self.text)

    def events(self) -> list[RunEvent]:
        """Reads no more than the events, except in an outcome that 0.1.0 stored."""
        if self.text.startswith(_EVENTS_FIRST):
            return list(json.JSONDecoder().raw_decode(self.text, len(_EVENTS_FIRST))[0])
        return list(json.loads(self.text)["events"])

    def result(self) -> dict[str, Any]:
        return dict(json.loads(self.text)["result"])


def lasting_part(outcome: Outcome) -> Outcome:
    """What a conversation keeps: the answer or the error, and the names of reports and files.

    Their contents, and the arguments and messages of calls, hold the data of other systems.
    """
    result = outcome.result()
    kept = {field: result[field] for field in ("stop_reason", "final_output", "error")}
    artifacts = [{"title": each["title"]} for each in result.get("artifacts", [])]
    return Outcome.of({**kept, "artifacts": artifacts}, [])


def summarize(result: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a result that is not content.

    Fields are listed, so that a new one is taken for content. An error's message is left out, since
    it may quote some.
    """
    fields = ("criteria_applied", "usage", "spec_digest", "trace_digest")
    return {
        "stop_reason": result["stop_reason"],
        "error_code": result["error"]["code"] if result["error"] else None,
        # The name of an invalid call is whatever the model wrote.
        "tools_used": [
            {**tool, "name": ""} if tool["status"] == "invalid" else tool
            for tool in result["tools_used"]
        ],
        **{field: result[field] for field in fields},
    }


def warning(tools_used: Sequence[Mapping[str, str]]) -> str | None:
    """Says which writes may have happened, if any has an unknown outcome."""
    names = dict.fromkeys(tool["name"] for tool in tools_used if tool["status"] == "unknown")
    if not names:
        return None
    return f"The call of {', '.join(names)} may have happened. Check the service."


def with_warning(message: str, tools_used: Sequence[Mapping[str, str]]) -> str:
    said = warning(tools_used)
    return message if said is None or said in message else f"{message}\n{said}"
