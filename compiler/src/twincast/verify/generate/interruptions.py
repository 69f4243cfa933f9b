"""Scenarios that cut a run short at its first request: by cancelling, or by a brief limit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...snapshot import Frozen
from ..run.capture import Captured
from ..run.runner import run_from_source
from ..scenario import Scenario
from ..scenario.steps import parse_step, without_fallback, without_nodes
from .possible import LONGEST_WAIT_SECONDS
from .targets import Target

INTERRUPTIONS = {
    Target("stop_reasons", "cancelled"): "cancel",
    Target("stop_reasons", "timeout"): "stall",
}
"""The stop reasons that no plan aims at, each with the fault that causes it."""


def interrupted(frozen: Frozen, runs: Iterable[Captured]) -> dict[Target, Scenario]:
    interruptible = [
        run
        for run in runs
        if run.observation.requests
        and not run.scenario.earlier
        and run.observation.stop_reason != "approval_required"
    ]
    # A run that asks for approval will do only if a request comes before its first question.
    interruptible.sort(key=lambda run: bool(run.observation.approvals))
    seconds = frozen.spec["limits"]["seconds"]
    is_brief = seconds is not None and seconds <= LONGEST_WAIT_SECONDS
    scenarios = {
        target.name: _with_fault(run, fault)
        for run in interruptible[:1]
        for target, fault in INTERRUPTIONS.items()
        if is_brief or target.name != "timeout"
    }
    verdicts = run_from_source(frozen, scenarios, scripted=scenarios)
    confirmed = [each.name for each in verdicts if each.passed and each.reference.interrupted]
    return {Target("stop_reasons", name): scenarios[name] for name in confirmed}


def _with_fault(run: Captured, fault: str) -> Scenario:
    """A scenario in which the run's first request meets `fault`.

    One reply serves all calls of a tool, however many of them arrive before the run ends. Where
    nodes run side by side any of their requests may be the first, so each has that reply.
    """
    keys = run.scenario.model_dump(include={"input", "files", "caller"}, exclude_unset=True)
    steps = list(map(parse_step, run.observation.requests))
    is_alone = steps[0] == without_nodes(steps[0])
    for positions in steps[:1] if is_alone else steps:
        script: dict[str, Any] = keys
        for position in without_nodes(without_fallback(positions)):
            if position.name:
                script = script.setdefault("tools", {}).setdefault(position.name, {})
            elif position.section == "embed":
                script = script.setdefault("embed", {})
            else:
                script = script.setdefault(position.section, [{}])[0]
        script["fault"] = fault
    return Scenario.model_validate(keys)
