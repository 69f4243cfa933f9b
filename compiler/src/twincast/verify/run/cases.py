"""Turns scenarios into cases, and decides how the packages are asked to run each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Mapping
from dataclasses import replace

from twincast_runtime.spec import Spec

from ..scenario import Scenario
from ..scenario.real_servers import with_users_values
from ..scenario.setting import setting_of
from .observation import Observation
from .routes.command import exit_code_of, run_can_take
from .routes.questions import words_decide
from .routes.route import Case


def cases_of(spec: Spec, scenarios: Mapping[str, Scenario], scripted: Container[str]) -> list[Case]:
    """One case for each turn of each scenario. The last turn has the scenario's name."""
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


def single_out(spec: Spec, cases: list[Case], references: Mapping[str, Observation]) -> list[Case]:
    """Marks the cases that go through the command's `run`, and not `batch`.

    Only `run` has a run's exit code and can be cancelled. Some cases need a process of their own
    anyway, and one more is added for each exit code that those lack. So is one for `--file`.
    """
    settings = [_setting(spec, case) for case in cases]
    counts = Counter(settings)
    reasons = {case.name: references[case.name].stop_reason for case in cases}
    for_api = {case.number for case in cases if case.scenario.needs_the_api()}
    served = [case for case in cases if case.number not in for_api]
    fitting = {case.name for case in served if run_can_take(spec, case.scenario)}
    alone = {
        case.name
        for case, setting in zip(cases, settings, strict=True)
        if reasons[case.name] == "cancelled" or (counts[setting] == 1 and case.name in fitting)
    }
    alone &= {case.name for case in served}
    with_files = [case.name for case in served if case.scenario.files and case.name in fitting]
    alone.update(sorted(with_files, key=lambda name: reasons[name] != "completed")[:1])
    codes = {exit_code_of(reasons[name]) for name in alone}
    for name, reason in reasons.items():
        if name in fitting and exit_code_of(reason) not in codes:
            codes.add(exit_code_of(reason))
            alone.add(name)
    return [replace(case, alone=case.name in alone) for case in cases]


def alternate_eras(spec: Spec, cases: list[Case], *, both_eras: bool = True) -> list[Case]:
    """Divides the cases between the two eras of MCP, each of which needs a server of its own.

    Cases alternate in the commonest setting, and so do those with approvals, which the eras ask for
    in different ways. Any other setting keeps to one era, and so starts one server. Without
    `both_eras` the commonest does too.
    """
    settings = [(_setting(spec, case), case.scenario.caller) for case in cases]
    ranks = {setting: rank for rank, (setting, _) in enumerate(Counter(settings).most_common())}
    seen: Counter[Hashable] = Counter()
    marked = []
    for case, setting in zip(cases, settings, strict=True):
        approves = case.scenario.approve not in (None, [])
        takes_turns = (both_eras and ranks[setting] == 0) or approves
        turn = ranks[setting] + (seen[setting, approves] if takes_turns else 0)
        marked.append(replace(case, legacy=turn % 2 == 1))
        seen[setting, approves] += 1
    return marked


def with_approvals(
    spec: Spec, cases: list[Case], references: Mapping[str, Observation]
) -> list[Case]:
    """Gives each case the approvals of its run from source, by which MCP's questions are answered.

    Where their words cannot decide the answers, the case keeps to the era that asks in order.
    """
    marked = []
    for case in cases:
        reference = references[case.name]
        if reference.result is None or reference.interrupted:
            marked.append(replace(case, legacy=case.legacy and not reference.approvals))
            continue
        legacy = case.legacy and words_decide(spec, reference.approvals)
        marked.append(replace(case, approvals=tuple(reference.approvals), legacy=legacy))
    return marked


def _setting(spec: Spec, case: Case) -> Hashable:
    return setting_of(spec, case.scenario, scripted=case.scripted)
