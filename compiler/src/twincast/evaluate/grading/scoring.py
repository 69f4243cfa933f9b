"""Has the engine's judge score an answer, and words what it found as checks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, cast

from twincast_runtime.host import FORMAT, VERSION, Event, Snapshot
from twincast_runtime.host.judging import Ledger, Stop, Submission, Verdict, judge_submission
from twincast_runtime.host.world import Connections
from twincast_runtime.spec import Judge, ModelUse, Spec, code_of, with_fallbacks

from ... import interpreters
from ...freeze.base.templates import sentence
from ...freeze.wording import WORDING
from ...freeze.workflow.limits import BOUNDS
from ..records import Check, Outage, Spending
from .standard import Standard

_NO_LIMITS = dict.fromkeys(("iterations", "tool_calls", "seconds", "tokens", "cost"))


class Scores(NamedTuple):
    """What one judge made of one answer. With an `outage`, it neither accepts nor rejects."""

    checks: list[Check]
    is_rejected: bool
    outage: Outage | None
    spent: Spending


class Scorer:
    """Applies judges with the standard's model, over connections that it keeps until `aclose`."""

    def __init__(self, standard: Standard, environ: Mapping[str, str]) -> None:
        self._standard = standard
        self._connections = Connections(environ, None, standard["revision"], interpreters.FOLDER)
        model = standard["model"]
        uses = with_fallbacks(ModelUse("judge", model, standard["price"])) if model else []
        self.prices = [use.price for use in uses]
        # All of a snapshot that judging reads, but for the judge itself.
        self._spec = {
            "format": FORMAT,
            "revision": standard["revision"],
            "engine": {"minimum": VERSION},
            "variables": standard["variables"],
            "tools": [],
            "limits": _NO_LIMITS,
            "graph": None,
            "bounds": BOUNDS,
            "wording": {key: sentence(wording) for key, wording in WORDING.items()},
            "corpora": {},
        }

    async def score(
        self, judge: Judge, submission: Submission, values: Mapping[str, str]
    ) -> Scores:
        """Without its `grader`, a judge leaves the rubrics out, and rejects only what is sure."""
        agent = {"judge": judge, "prices": {"judge": self._standard["price"]}}
        snapshot = Snapshot(cast(Spec, {**self._spec, "agent": agent}), "")
        events: list[Event] = []
        verdict, ledger = await judge_submission(
            snapshot, submission, self._connections, values, events.append
        )
        spent = self._spending(ledger, events)
        checks = _checks(judge, ledger, verdict)
        if isinstance(verdict, Verdict):
            return Scores(checks, _is_rejected(judge, verdict), None, spent)
        if verdict.code == "criterion_failed" or verdict.reason == "budget_exceeded":
            return Scores([*checks, _unscorable(judge, checks, verdict)], True, None, spent)
        return Scores(checks, False, {"service": "judge", "message": verdict.message}, spent)

    async def aclose(self) -> None:
        await self._connections.close()

    def _spending(self, ledger: Ledger, events: list[Event]) -> Spending:
        fallbacks = [event["number"] for event in events if event["type"] == "fallback"]
        asked = [0, *fallbacks] if ledger.model_calls else []
        return {
            "model_calls": ledger.model_calls,
            "input_tokens": ledger.input_tokens,
            "output_tokens": ledger.output_tokens,
            "cost": ledger.cost if all(self.prices[number] for number in asked) else None,
        }


def _is_rejected(judge: Judge, verdict: Verdict) -> bool:
    """Rubrics that were left out could still lift the mean, but not undo a required failure."""
    if judge["grader"] is None and any(each["kind"] == "rubric" for each in judge["criteria"]):
        return any(criterion["required"] for criterion in verdict.failed)
    return not verdict.accepted


def _checks(judge: Judge, ledger: Ledger, verdict: Verdict | Stop) -> list[Check]:
    criteria = {criterion["name"]: criterion for criterion in judge["criteria"]}
    checks: list[Check] = []
    for applied in ledger.criteria_applied:
        name, passed = applied["name"], applied["passed"]
        message = "" if passed else criteria[name]["reason"]
        is_rubric = criteria[name]["kind"] == "rubric"
        if message and is_rubric and isinstance(verdict, Verdict) and verdict.feedback:
            message += f"\nThe judge says: {verdict.feedback}"
        if message and isinstance(verdict, Verdict) and verdict.accepted:
            message += "\nThis alone fails nothing, since the mean reaches the threshold."
        checks.append(Check(name=name, passed=passed, message=message, score=applied["score"]))
    return checks


def _unscorable(judge: Judge, scored: list[Check], stop: Stop) -> Check:
    """For code that fails on this answer, or a pattern or a schema that takes too long on it."""
    names = {check["name"] for check in scored}
    left = [
        each["name"] for each in judge["criteria"] if code_of(each) and each["name"] not in names
    ]
    name = left[0] if stop.code == "criterion_failed" else "criteria"
    return Check(name=name, passed=False, message=stop.message)
