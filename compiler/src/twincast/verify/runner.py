"""Runs scenarios down all five routes and gives a verdict on each."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from dataclasses import replace

from twincast_runtime.spec import Spec

from ..snapshot import Frozen
from .compare import first_difference
from .expect import unmet_expectations
from .install import ENGINES, Installed
from .lane import run_lane
from .outcome import Outcome, Problem, Verdict
from .routes.command import CommandRoute, run_can_take
from .routes.mcp import McpRoute
from .routes.route import Case, Route
from .routes.source import SourceRoute
from .scenario import Scenario
from .variables import effective_values

PATIENCE_SECONDS = 60


def verify_installed(
    frozen: Frozen,
    installed: Installed,
    scenarios: Mapping[str, Scenario],
    *,
    patience: float = PATIENCE_SECONDS,
) -> list[Verdict]:
    """One verdict a scenario, in their order."""
    return asyncio.run(_verify(frozen, installed, scenarios, patience))


def run_from_source(frozen: Frozen, scenarios: Mapping[str, Scenario]) -> list[Verdict]:
    """Holds the snapshot alone against the scenarios. It says nothing about the packages."""
    cases = _cases(scenarios)
    references = asyncio.run(run_lane(frozen.spec, SourceRoute(frozen), cases, PATIENCE_SECONDS))
    return [_verdict(frozen.spec, case, references[case.name], []) for case in cases]


async def _verify(
    frozen: Frozen, installed: Installed, scenarios: Mapping[str, Scenario], patience: float
) -> list[Verdict]:
    spec = frozen.spec
    cases = _cases(scenarios)
    references = await run_lane(spec, SourceRoute(frozen), cases, patience)

    cases = list(_single_out(spec, cases, references))
    routes: list[Route] = [CommandRoute(spec, installed, engine) for engine in ENGINES]
    routes += [McpRoute(spec, installed, engine) for engine in ENGINES]
    lanes = await asyncio.gather(*(run_lane(spec, route, cases, patience) for route in routes))

    verdicts = []
    for case in cases:
        others = [(route, lane[case.name]) for route, lane in zip(routes, lanes, strict=True)]
        verdicts.append(_verdict(spec, case, references[case.name], others))
    return verdicts


def _cases(scenarios: Mapping[str, Scenario]) -> list[Case]:
    return [Case(name, number, scenarios[name]) for number, name in enumerate(scenarios)]


def _single_out(spec: Spec, cases: list[Case], references: Mapping[str, Outcome]) -> Iterator[Case]:
    """Only `run` has an exit code for each stop reason, and can be cancelled without harm."""
    seen = set()
    for case in cases:
        stop_reason = references[case.name].stop_reason
        is_first = stop_reason not in seen and run_can_take(spec, case.scenario)
        if is_first:
            seen.add(stop_reason)
        yield replace(case, alone=is_first or stop_reason == "cancelled")


def _verdict(
    spec: Spec, case: Case, reference: Outcome, others: list[tuple[Route, Outcome]]
) -> Verdict:
    # The scenario is held against the reference alone: every other route must equal that.
    values = effective_values(spec, case.scenario)
    problems = [
        *reference.problems,
        *_script_problems(reference),
        *unmet_expectations(case.scenario.expect, reference, values),
    ]
    for route, outcome in others:
        problems += outcome.problems
        as_text = route.big_integers_as_text
        if difference := first_difference(reference, outcome, big_integers_as_text=as_text):
            problems.append(difference)
    return Verdict(case.name, reference, problems)


def _script_problems(outcome: Outcome) -> Iterator[Problem]:
    for step, message in outcome.missing_replies.items():
        yield Problem("script", outcome.route, message, step)
    # How far a run gets before its time is up depends on the machine.
    if outcome.stop_reason != "timeout":
        for message in outcome.unused_replies:
            yield Problem("script", outcome.route, message)
