"""Finds what went wrong early in a run, and so may be why it did not follow its scenario."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from twincast_runtime.host.effects import Wording, fault
from twincast_runtime.host.storage import Recording, in_order
from twincast_runtime.spec import Spec

from ..scenario import Expectation
from .observation import Observation

_ENDINGS = {
    "invalid": "was not made, since there is no such tool or its arguments do not fit it",
    "blocked": "was blocked",
    "unknown": "has an unknown outcome",
    "error": "failed",
}


def faults_in(spec: Spec, recording: Recording) -> dict[str, str]:
    """Why each failed effect failed, by step. A result has only the status of a failed call."""
    wording, faults = Wording(spec), {}
    for step in in_order(list(recording.entries)):
        reply: Any = recording.entries[step]["reply"]
        if reply.get("is_error"):
            reply = fault("tool_reported", message=reply["text"])
        if "fault" in reply:
            faults[unquote(step)] = wording.fault(reply)
    return faults


def likely_causes(expect: Expectation, run: Observation) -> list[str]:
    """What happened in the run from source that its scenario neither scripts nor expects."""
    if run.result is None:
        return []
    faults = list(_unscripted_faults(run))
    # A fault or a missing reply also makes its call fail, which need not be said again.
    is_explained = bool(faults or run.missing_replies)
    causes = [*faults, *_guards(expect, run), *_calls(expect, run.result, is_explained)]
    error = run.result.get("error")
    if error and not run.missing_replies and not _expects_ending(expect, run.result):
        causes.append(f"The run ended with the error `{error['code']}`: {error['message']}")
    return list(dict.fromkeys(causes))


def _unscripted_faults(run: Observation) -> Iterator[str]:
    """Those of steps that the scenario was never asked about, such as real servers and code."""
    first_steps: dict[str, str] = {}
    for step, message in run.faults.items():
        if step not in run.requests and not run.interrupted:
            first_steps.setdefault(message, step)
    return (f"Step {step} failed: {message}" for message, step in first_steps.items())


def _guards(expect: Expectation, run: Observation) -> Iterator[str]:
    statuses = [tool.status for tool in expect.tools_used or []]
    if expect.stop_reason == "policy_blocked" or "blocked" in statuses or expect.approvals:
        return
    for event in run.events:
        if event["type"] == "guard":
            within = f" of {event['workflow']}" if event["workflow"] else ""
            yield f"The `{event['kind']}` guard at {event['guard']}{within} stepped in."


def _calls(expect: Expectation, result: dict[str, Any], is_explained: bool) -> Iterator[str]:
    expected = {(tool.name, tool.status) for tool in expect.tools_used or []}
    for call in result["tools_used"]:
        name, status = call["name"], call["status"]
        is_news = (name, status) not in expected and not (is_explained and status == "error")
        if status in _ENDINGS and is_news:
            yield f"A call of `{name}` {_ENDINGS[status]}."


def _expects_ending(expect: Expectation, result: dict[str, Any]) -> bool:
    if expect.has("error"):
        return bool(expect.error == result["error"]["code"])
    return bool(expect.stop_reason == result["stop_reason"])
