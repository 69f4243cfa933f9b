"""What goes into an interpreter, and the reply to make of what comes out."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias, cast

from ...protocol.effects import CodeReply, Fault, fault
from ...values.fields import json_in
from ...values.json import MAX_DEPTH, Json
from ...values.schema import schema_errors
from ...values.template import ABSENT
from ...values.work import Work

_MOST_VALUES = 1_000_000
# By the number that the interpreter's `trap_cause` gives.
_TRAPS = ("code_crashed", "code_memory", "code_recursion")
_TAG_BYTES = len("value ")

_TEXT: Json = {"type": "string"}
_COUNT: Json = {"type": "integer"}
# Code can change the guest that it runs in, and must not pass for an approval or a deadline.
_GUEST_FAULT: Json = {
    "type": "object",
    "required": ["fault", "detail"],
    "additionalProperties": False,
    "properties": {
        "fault": {
            "enum": ["code_memory", "code_no_main", "code_raised", "code_result", "code_stalled"]
        },
        "detail": {
            "type": "object",
            "additionalProperties": False,
            "properties": {
                "cause": _TEXT,
                "error": _TEXT,
                "found": _TEXT,
                "line": _COUNT,
                "most": _COUNT,
            },
        },
    },
}


class Call(NamedTuple):
    """A request in JSON, the seconds since 1970, and the limits on time, memory and reply."""

    request: str
    now: float
    seconds: float
    mebibytes: int
    limit: int


Outcome: TypeAlias = str | int | None
"""The guest's reply, the cause of a trap, or None for a reply that is too long to fetch."""


def result_limits(limit: int) -> Json:
    return {"bytes": limit, "nesting": MAX_DEPTH, "values": _MOST_VALUES}


def longest_reply(call: Call) -> int:
    return _TAG_BYTES + call.limit


def read_reply(outcome: Outcome, call: Call) -> Work[CodeReply | Fault]:
    if outcome is None:
        return fault("code_result", cause="bytes", most=call.limit)
    if isinstance(outcome, int):
        return _with_limit(fault(_TRAPS[outcome]), call)
    value = yield from json_in(outcome[_TAG_BYTES:])
    if value is ABSENT:
        return fault("code_crashed")
    if outcome.startswith("value "):
        return {"value": value}
    if schema_errors(_GUEST_FAULT, value):
        return fault("code_crashed")
    return _with_limit(cast("Fault", value), call)


def _with_limit(cause: Fault, call: Call) -> Fault:
    is_memory = cause["fault"] == "code_memory"
    return fault("code_memory", mebibytes=call.mebibytes) if is_memory else cause
