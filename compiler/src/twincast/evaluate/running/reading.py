"""Reads from a run's journal what its result does not say: its calls, and any outage."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from twincast_runtime.host.effects import Wording, fault
from twincast_runtime.host.review import Review
from twincast_runtime.host.storage import Recording
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import equal

from ..case import Case
from ..outages import is_outage
from ..records import Call, Outage, Service
from .journals import can_rewind
from .tools import scripted_reply, tool_of

_OF_A_CALL = ("tool_call", "tool_result")
_NOT_REPEATED = "A write was sent, so only --fresh makes this run again."


class OutageAt(NamedTuple):
    """`step` is where another attempt would begin. There is none if that would repeat a write."""

    outage: Outage
    step: str | None


def calls_in(review: Review) -> list[Call]:
    """`tools_used`, with each call's arguments and value."""
    arguments = {use.name: _arguments_of(use.name, review.events) for use in review.tools_used}
    calls = [
        Call(name=use.name, args=next(arguments[use.name]), status=use.status)
        for use in review.tools_used
    ]
    evidence = list(review.evidence)
    for call in calls:
        same = [each for each in evidence if each.tool == call["name"] and call["status"] == "ok"]
        if found := [each for each in same if equal(each.arguments, call["args"])] or same:
            evidence.remove(found[0])
            call["value"] = found[0].value
            if call["args"] is None:
                call["args"] = found[0].arguments
            if found[0].shown is not None:
                call["shown"] = found[0].shown
    return calls


def _arguments_of(tool: str, events: Iterable[Any]) -> Iterator[Any]:
    """Those of each call of the tool in order, or None where the events do not tell.

    Calls that run together are announced first, and then end in the same order. One that is
    refused ends among them without having been announced.
    """
    own = [each for each in events if each["type"] in _OF_A_CALL and each["name"] == tool]
    announced: list[Any] = []
    for kind, group in groupby(own, key=lambda each: each["type"]):
        if kind == "tool_call":
            announced = [each["args"] for each in group]
            continue
        surely_ran = [each["status"] not in ("invalid", "blocked") for each in group]
        if len(announced) == len(surely_ran):
            yield from announced
        elif len(announced) == sum(surely_ran):
            yield from (announced.pop(0) if ran else None for ran in surely_ran)
        else:
            yield from [None] * len(surely_ran)


def approvals_in(recording: Recording) -> list[Any]:
    return [entry for entry in recording.entries.values() if entry["kind"] == "approval"]


def find_outage(
    spec: Spec, case: Case, recording: Recording, result: dict[str, Any]
) -> OutageAt | None:
    found = _first_outage(spec, case, recording, result)
    if found is None or (found.step and can_rewind(recording, found.step, case)):
        return found
    message = f"{found.outage['message'].removesuffix('.')}. {_NOT_REPEATED}"
    return OutageAt({**found.outage, "message": message}, None)


def _first_outage(
    spec: Spec, case: Case, recording: Recording, result: dict[str, Any]
) -> OutageAt | None:
    for step, entry in recording.entries.items():
        reply: Any = entry["reply"]
        if not is_outage(entry["kind"], reply) or scripted_reply(case, step) is not None:
            continue
        if not _has_fallback(recording, step):
            cause = reply if "fault" in reply else fault("status", status=reply["status"], body="")
            service, message = _service(entry["kind"], step), Wording(spec).fault(cause).strip(": ")
            message = f"{tool_of(step)}: {message}" if service == "tool" else message
            return OutageAt(Outage(service=service, message=message), step)
    error = result["error"]
    if result["stop_reason"] == "outcome_unknown" and error["code"] == "outcome_unknown":
        return OutageAt(Outage(service="tool", message=error["message"]), None)
    return None


def _has_fallback(recording: Recording, step: str) -> bool:
    """Whether another model was asked after the one at this step."""
    call, _, level = step.rpartition("/")
    if ".fallback." not in level:
        return f"{step}/1.fallback.1" in recording.entries
    number = int(level.rpartition(".")[2]) + 1
    return f"{call}/{number}.fallback.{number}" in recording.entries


def _service(kind: str, step: str) -> Service:
    if kind != "model":
        return "tool"
    return "judge" if "judge" in (level.split(".")[1] for level in step.split("/")) else "model"
