"""Reads from a run's journal what its result does not say: its calls, and any outage."""

from __future__ import annotations

from typing import Any, NamedTuple

from twincast_runtime.host.effects import Wording, fault
from twincast_runtime.host.review import Review
from twincast_runtime.host.storage import Recording
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import equal

from ..case import Case
from ..outages import is_outage
from ..records import Call, Outage, Service
from .tools import scripted_reply, tool_of


class OutageAt(NamedTuple):
    """`step` is where another attempt would begin. There is none after an interrupted write."""

    outage: Outage
    step: str | None


def calls_in(review: Review) -> list[Call]:
    """In the order of `tools_used`. The events of a call lie together, around those inside it."""
    calls: list[Call] = []
    begun: list[Call] = []
    evidence = list(review.evidence)
    for event in review.events:
        if event["type"] == "tool_call":
            begun.append(Call(name=event["name"], args=event["args"], status="error"))
            calls.append(begun[-1])
        elif event["type"] == "tool_result" and begun and begun[-1]["name"] == event["name"]:
            begun.pop()["status"] = event["status"]
        elif event["type"] == "tool_result":
            calls.append(Call(name=event["name"], args=None, status=event["status"]))
    for call in calls:
        same = [each for each in evidence if each.tool == call["name"] and call["status"] == "ok"]
        if found := [each for each in same if equal(each.arguments, call["args"])] or same:
            evidence.remove(found[0])
            call["value"] = found[0].value
            if found[0].shown is not None:
                call["shown"] = found[0].shown
    return calls


def approvals_in(recording: Recording) -> list[Any]:
    return [entry for entry in recording.entries.values() if entry["kind"] == "approval"]


def find_outage(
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
    if result["stop_reason"] == "judge_error" and error["code"] != "criterion_failed":
        last = next(reversed(recording.entries), None)
        return OutageAt(Outage(service="judge", message=error["message"]), last)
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
