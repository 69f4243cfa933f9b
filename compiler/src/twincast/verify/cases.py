"""Turns scenarios into cases, and decides how the packages are asked to run each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Mapping
from dataclasses import replace

from twincast_runtime.spec import Spec

from .outcome import Outcome
from .real_servers import with_users_values
from .routes.command import run_can_take
from .routes.route import Case
from .scenario import Scenario


def cases_of(spec: Spec, scenarios: Mapping[str, Scenario], scripted: Container[str]) -> list[Case]:
    """A scenario's last turn has its name."""
    cases = []
    for number, (name, scenario) in enumerate(scenarios.items()):
        turns = scenario.turns()
        if name not in scripted:
            turns = [with_users_values(spec, turn) for turn in turns]
        # No file can have such a name.
        names = [*(f"{name}//{index}" for index in range(len(turns) - 1)), name]
        cases += [
            Case(each, number, turn, scripted=name in scripted)
            for each, turn in zip(names, turns, strict=True)
        ]
    return cases


def single_out(spec: Spec, cases: list[Case], references: Mapping[str, Outcome]) -> list[Case]:
    """Only `run` has an exit code for each stop reason, and can be cancelled without harm."""
    seen = set()
    marked = []
    for case in cases:
        stop_reason = references[case.name].stop_reason
        is_first = stop_reason not in seen and run_can_take(spec, case.scenario)
        if is_first:
            seen.add(stop_reason)
        marked.append(replace(case, alone=is_first or stop_reason == "cancelled"))
    return marked


def alternate_eras(cases: list[Case]) -> list[Case]:
    """Shares the cases out between the two eras of MCP, each of which needs a server of its own.

    Cases take turns in the commonest setting, and where there are approvals, which the eras ask for
    in different ways. Any other setting keeps to one era, and so starts one server.
    """
    settings = [_setting(case.scenario) for case in cases]
    places = {setting: place for place, (setting, _) in enumerate(Counter(settings).most_common())}
    seen: Counter[Hashable] = Counter()
    marked = []
    for case, setting in zip(cases, settings, strict=True):
        takes_turns = places[setting] == 0 or case.scenario.approve is not None
        turn = seen[setting] if takes_turns else places[setting]
        marked.append(replace(case, legacy=turn % 2 == 1))
        seen[setting] += 1
    return marked


def _setting(scenario: Scenario) -> Hashable:
    return frozenset(scenario.env.items()), scenario.caller, scenario.approve is None
