"""Runs scenarios on all routes and gives a verdict on each."""

from __future__ import annotations

import asyncio
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from twincast_runtime.spec import Spec

from ...snapshot import Frozen
from ..scenario import Scenario
from ..scenario.real_servers import real_calls
from ..scenario.variables import effective_values
from .cases import alternate_eras, cases_of, single_out, with_approvals
from .causes import likely_causes
from .compare import first_difference
from .deltas import delta_problems
from .environments.install import ENGINES, Installed
from .expect import unmet_expectations
from .observation import Observation, Problem, Verdict
from .refused import distinct, refused_requests
from .route_run import Jitter, run_route
from .routes.api import ApiRoute, has_application
from .routes.command import CommandRoute
from .routes.route import Case, Route
from .routes.source import SourceRoute
from .wire import wire_evidence

HANG_SECONDS = 60

_RouteObservations: TypeAlias = tuple[Route, Mapping[str, Observation]]


def verify_installed(
    frozen: Frozen,
    installed: Installed,
    scenarios: Mapping[str, Scenario],
    *,
    scripted: Container[str] = (),
    jitter: Jitter | None = None,
    wire_seed: int | None = None,
    hang_seconds: float = HANG_SECONDS,
    both_eras: bool = True,
    only: str | None = None,
) -> list[Verdict]:
    """Runs the scenarios from source and on both packages, and gives their verdicts in order.

    The scenarios named in `scripted` reach no real MCP server, whatever they leave out. `jitter`
    delays the replies to the packages and `wire_seed` gives them wire shapes, and the packages must
    still equal the undisturbed run from source. Without `both_eras`, only approvals get a second
    MCP server for the other protocol. `only` names the one route to run beside the source.
    """
    # Importing MCP's SDK would double the start of the commands that only run from source.
    from .routes.mcp import McpRoute

    spec = frozen.spec
    cases = cases_of(spec, scenarios, scripted)
    references = asyncio.run(run_route(spec, SourceRoute(frozen), cases, hang_seconds))
    cases = alternate_eras(spec, single_out(spec, cases, references), both_eras=both_eras)
    cases = with_approvals(spec, cases, references)
    for_api = {case.number for case in cases if case.scenario.needs_the_api()}
    # A real MCP server is spared the calls of two more routes.
    real = {case.number for case in cases if not case.scripted and real_calls(spec, case.scenario)}
    for_all = {case.number for case in cases} - real if has_application(spec) else set()
    served = [case for case in cases if case.number not in for_api]
    called = [case for case in cases if case.number in for_api or case.number in for_all]
    routes: dict[Route, list[Case]] = {
        **{CommandRoute(spec, installed, engine): served for engine in ENGINES},
        **{McpRoute(spec, installed, engine): served for engine in ENGINES},
        **{ApiRoute(spec, installed, engine): called for engine in ENGINES},
    }
    routes = {route: own for route, own in routes.items() if own and only in (None, route.name)}

    async def run_packages() -> list[_RouteObservations]:
        running = (
            run_route(spec, route, own, hang_seconds, jitter, wire_seed)
            for route, own in routes.items()
        )
        return list(zip(routes, await asyncio.gather(*running), strict=True))

    return _verdicts(spec, cases, references, asyncio.run(run_packages()), wire_seed)


def run_from_source(
    frozen: Frozen, scenarios: Mapping[str, Scenario], *, scripted: Container[str] = ()
) -> list[Verdict]:
    """Checks the snapshot alone against the scenarios. It says nothing about the packages."""
    cases = cases_of(frozen.spec, scenarios, scripted)
    references = asyncio.run(run_route(frozen.spec, SourceRoute(frozen), cases, HANG_SECONDS))
    return _verdicts(frozen.spec, cases, references, [])


def _verdicts(
    spec: Spec,
    cases: list[Case],
    references: Mapping[str, Observation],
    by_route: list[_RouteObservations],
    wire_seed: int | None = None,
) -> list[Verdict]:
    verdicts = []
    for _, turns in groupby(cases, key=lambda case: case.number):
        *earlier, last = (
            _verdict(
                spec,
                turn,
                references[turn.name],
                [(route, runs[turn.name]) for route, runs in by_route if turn.name in runs],
            )
            for turn in turns
        )
        problems = [
            replace(problem, message=f"Earlier turn {number}: {problem.message}")
            for number, verdict in enumerate(earlier, start=1)
            for problem in verdict.problems
        ]
        wire = wire_evidence(wire_seed, [*earlier, last])
        refused = distinct(
            each._replace(scenario=last.name) for turn in (*earlier, last) for each in turn.refused
        )
        problems += last.problems
        causes = _causes(earlier, last, problems)
        verdicts.append(replace(last, problems=problems, wire=wire, refused=refused, causes=causes))
    return verdicts


def _causes(earlier: list[Verdict], last: Verdict, problems: list[Problem]) -> list[str]:
    """Those of every turn, if the run strayed. They do not explain a package that differs."""
    if not any(problem.kind in ("script", "expectation") for problem in problems):
        return []
    before = [
        f"Earlier turn {number}: {cause}"
        for number, verdict in enumerate(earlier, start=1)
        for cause in verdict.causes
    ]
    return before + last.causes


def _verdict(
    spec: Spec, case: Case, reference: Observation, others: list[tuple[Route, Observation]]
) -> Verdict:
    # The scenario is checked against the reference alone: every other route must equal that.
    values = effective_values(spec, case.scenario)
    problems = [
        *reference.problems,
        *_script_problems(reference),
        *unmet_expectations(case.scenario.expect, reference, values),
        *delta_problems(spec, reference, reference),
    ]
    for route, observation in others:
        problems += observation.problems
        as_text = route.big_integers_as_text
        if difference := first_difference(reference, observation, big_integers_as_text=as_text):
            problems.append(difference)
        else:
            problems += delta_problems(spec, reference, observation)
    refused = refused_requests(spec, case.name, reference.requests, values)
    causes = likely_causes(case.scenario.expect, reference)
    runs = [run for _, run in others]
    return Verdict(case.name, reference, problems, runs, refused=refused, causes=causes)


def _script_problems(observation: Observation) -> Iterator[Problem]:
    for step, message in observation.missing_replies.items():
        yield Problem("script", observation.route, message, step)
    # How far a run gets before its time is up depends on the machine.
    if observation.stop_reason != "timeout":
        for message in observation.unused_replies:
            yield Problem("script", observation.route, message)
