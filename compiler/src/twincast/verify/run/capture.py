"""Writes scenarios by running them: a responder decides each reply, and the replies are kept."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from ...snapshot import Frozen
from ..mock.playback import Responder
from ..scenario import Reply, Scenario
from ..scenario.steps import parse_step
from .cases import cases_of
from .observation import Observation
from .route_run import run_route
from .routes.source import SourceRoute
from .runner import HANG_SECONDS


class Unscripted(NamedTuple):
    """A run to capture: a scenario with no replies yet, and the responder that gives them.

    If it has `approve`, the responder answers approvals too. `earlier` are the turns before it.
    """

    scenario: Scenario
    responder: Responder
    earlier: Sequence[Unscripted] = ()


class Captured(NamedTuple):
    """A captured run: the scenario that plays it again, and its result, requests and events."""

    scenario: Scenario
    observation: Observation


def capture(frozen: Frozen, unscripted: Mapping[str, Unscripted]) -> dict[str, Captured]:
    """Runs each from source, and keeps its replies. No run reaches a real MCP server."""
    scenarios = {
        name: _after([turn.scenario for turn in each.earlier], each.scenario)
        for name, each in unscripted.items()
    }
    turns = [turn for each in unscripted.values() for turn in (*each.earlier, each)]
    bare = cases_of(frozen.spec, scenarios, scripted=scenarios)
    cases = [
        replace(case, responder=turn.responder) for case, turn in zip(bare, turns, strict=True)
    ]
    observations = asyncio.run(run_route(frozen.spec, SourceRoute(frozen), cases, HANG_SECONDS))
    played = (
        _with_replies(turn.scenario, observations[case.name])
        for case, turn in zip(cases, turns, strict=True)
    )
    captured = {}
    for name, each in unscripted.items():
        *earlier, last = islice(played, len(each.earlier) + 1)
        captured[name] = Captured(_after(earlier, last), observations[name])
    return captured


def _after(earlier: list[Scenario], scenario: Scenario) -> Scenario:
    return scenario.model_copy(update={"earlier": earlier}) if earlier else scenario


def _with_replies(scenario: Scenario, observation: Observation) -> Scenario:
    keys = scenario.as_written()
    for step in sorted(observation.captured, key=parse_step):
        _insert_reply(keys, step, observation.captured[step])
    _unwrap_single_passes(keys)
    if scenario.approve is not None:
        keys["approve"] = [approval.granted for approval in observation.approvals]
    return Scenario.model_validate(keys)


def _unwrap_single_passes(script: dict[str, Any]) -> None:
    """Writes the entry of a node that made one pass as a person would, without a list."""
    for section in ("tools", "nodes"):
        for name, entries in script.get(section, {}).items():
            for entry in entries:
                _unwrap_single_passes(entry)
            if section == "nodes" and len(entries) == 1:
                script[section][name] = entries[0]


def _insert_reply(script: dict[str, Any], step: str, reply: Reply) -> None:
    for position in parse_step(step):
        if position.section == "embed":
            script = script.setdefault("embed", {})
            continue
        if position.section == "branch":
            continue
        holder = script.setdefault(position.section, {}) if position.name else script
        entries = holder.setdefault(position.name or position.section, [])
        entries += [{} for _ in range(position.ordinal - len(entries))]
        script = entries[position.ordinal - 1]
    script |= reply.as_written()
    # Beside `embed`, a reply that says nothing would read as no reply at all.
    if script.keys() == {"embed"}:
        script["status"] = reply.status
