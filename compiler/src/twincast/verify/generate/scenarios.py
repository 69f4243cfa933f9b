"""Derives scenarios from a snapshot: some planned to reach each target, and some at random."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from twincast_runtime.spec import Spec, history_turns
from twincast_runtime.values.template import follow

from ...snapshot import Frozen
from ..run.capture import Captured, Unscripted
from ..run.runner import run_from_source
from ..scenario import Scenario
from ..scenario.steps import parse_step, without_nodes
from .agents import draft_agent
from .drafts import Draft, Drafter
from .graphs import draft_graph
from .plans import Plan, Planner
from .responder import capture_drafts, unscripted_from
from .sampler import Sampler
from .targets import NestedWorkflow, Target, reached_by, targets

PREFIX = "generated/"

# Without a count, planned runs end after this many requests, since requests are what takes time.
_MOST_REQUESTS = 1500
_USUAL_RANDOM = 8
_BATCH = 8

# The chance of an odd value at each attempt at a target. Odd values may stop a run short of it.
_ODDNESS = (0.5, 0.5, 0.25, 0.25, 0, 0, 0, 0)

_FAULTS = {"cancelled": "cancel", "timeout": "stall"}
_LONGEST_WAIT_SECONDS = 2

_NOUNS = {
    "tools": "tool",
    "guards": "guard",
    "criteria": "criterion",
    "ports": "port",
    "fallbacks": "fallback",
    "stop_reasons": "stop",
}


def generate(frozen: Frozen, *, seed: int = 0, count: int | None = None) -> dict[str, Scenario]:
    """`count` scenarios: first the planned ones, and then random ones. Run them as `scripted`.

    Without `count`, there are as many as the targets take, and a few more.
    """
    runs: dict[Target, Captured] = {}
    requests = 0
    for target, run in _attempts(frozen, seed) if count != 0 else ():
        requests += len(run.observation.requests)
        if target is not None:
            runs[target] = run
        if len(runs) == count or (count is None and requests >= _MOST_REQUESTS):
            break
    scenarios = {_name(target): run.scenario for target, run in runs.items()}
    if count is None or len(scenarios) < count:
        scenarios |= _interrupted(frozen, runs.values())
    wanted = _USUAL_RANDOM if count is None else count - len(scenarios)
    completed = [
        run.scenario for run in runs.values() if run.observation.stop_reason == "completed"
    ]
    scenarios |= _random(frozen, seed, wanted, completed)
    return dict(list(scenarios.items())[:count])


def draft(spec: Spec, wanted: Iterable[Target], seed: str, oddness: float) -> Scenario:
    """A guess at a scenario that reaches all of `wanted`. A run of it shows what it does reach."""
    sampler = Sampler(Random(seed), oddness)
    planner = Planner(spec, sampler)
    for target in wanted:
        planner.add_target(target)
    script, needs = _draft(
        Drafter(spec, sampler, _draft, planner.run_constraints), NestedWorkflow(spec), planner.plan
    )
    keys = {"input": sampler.value(needs), "approve": planner.approve, **script}
    caller = (
        follow(sampler.value(planner.run_constraints), ["caller"])
        if planner.run_constraints
        else None
    )
    # A caller is passed to an MCP server in its environment.
    if isinstance(caller, str) and caller.strip() and caller.isprintable():
        keys["caller"] = caller
    return Scenario.model_validate(keys)


def _draft(drafter: Drafter, nested: NestedWorkflow, plan: Plan) -> Draft:
    if agent := nested.workflow["agent"]:
        return draft_agent(drafter, nested, agent, plan)
    assert nested.workflow["graph"]
    return draft_graph(drafter, nested, nested.workflow["graph"], plan)


def _attempts(frozen: Frozen, seed: int) -> Iterator[tuple[Target | None, Captured]]:
    """Each planned run, with a target that no run before it has reached, if there is one."""
    unreached = _plannable(frozen.spec)
    for attempt in range(len(_ODDNESS)):
        waiting = unreached
        while waiting:
            batch, waiting = waiting[:_BATCH], waiting[_BATCH:]
            unscripted = {
                _name(goal): _planned_run(frozen.spec, [goal], f"{seed} {goal} {attempt}", attempt)
                for goal in batch
            }
            for goal, run in zip(batch, capture_drafts(frozen, unscripted).values(), strict=True):
                reached = reached_by(run.observation)
                new = [target for target in unreached if target in reached]
                yield goal if goal in new else next(iter(new), None), run
                unreached = [target for target in unreached if target not in reached]
                waiting = [target for target in waiting if target not in reached]


def _random(
    frozen: Frozen, seed: int, count: int, completed: list[Scenario]
) -> dict[str, Scenario]:
    """Scenarios that each try a few targets at once. With history, some follow earlier turns."""
    spec = frozen.spec
    plannable = _plannable(spec)
    has_history = history_turns(spec) is not None
    unscripted = {}
    for number in range(1, count + 1):
        random = Random(f"{seed} aims {number}")
        wanted = random.sample(plannable, min(random.randint(1, 4), len(plannable)))
        first, responder = _planned_run(spec, wanted, f"{seed} {number}", 0)
        if has_history and completed and number % 2:
            first = first.model_copy(update={"earlier": random.choices(completed, k=2)})
        unscripted[f"{PREFIX}random {number}"] = Unscripted(first, responder)
    return {name: run.scenario for name, run in capture_drafts(frozen, unscripted).items()}


def _interrupted(frozen: Frozen, runs: Iterable[Captured]) -> dict[str, Scenario]:
    """Scenarios that cut a run short at its first request: by cancelling, or by a brief limit."""
    interruptible = [
        run for run in runs if run.observation.requests and not run.observation.approvals
    ]
    seconds = frozen.spec["limits"]["seconds"]
    is_brief = seconds is not None and seconds <= _LONGEST_WAIT_SECONDS
    scenarios = {
        _name(Target("stop_reasons", reason)): _with_fault(run, fault)
        for run in interruptible[:1]
        for reason, fault in _FAULTS.items()
        if is_brief or reason != "timeout"
    }
    verdicts = run_from_source(frozen, scenarios, scripted=scenarios)
    confirmed = [each.name for each in verdicts if each.passed and each.reference.interrupted]
    return {name: scenarios[name] for name in confirmed}


def _with_fault(run: Captured, fault: str) -> Scenario:
    """A scenario in which the run's first request meets `fault`.

    One reply serves all calls of a tool, however many of them arrive before the run ends.
    """
    keys: dict[str, Any] = {"fault": fault}
    for position in reversed(without_nodes(parse_step(next(iter(run.observation.requests))))):
        if position.name:
            keys = {"tools": {position.name: keys}}
        else:
            keys = {position.section: keys if position.section == "embed" else [keys]}
    given = run.scenario.model_dump(include={"input", "caller"}, exclude_unset=True)
    return Scenario.model_validate(given | keys)


def _plannable(spec: Spec) -> list[Target]:
    """The targets that a plan can reach, in the order in which to try them.

    Tools come last, since they may be many and other runs reach some of them on the way.
    """
    interruptions = [Target("stop_reasons", reason) for reason in _FAULTS]
    plannable = [target for target in targets(spec) if target not in interruptions]
    return sorted(
        plannable, key=lambda target: (target.kind != "stop_reasons", target.kind == "tools")
    )


def _planned_run(spec: Spec, wanted: list[Target], seed: str, attempt: int) -> Unscripted:
    oddness = _ODDNESS[attempt]
    return unscripted_from(spec, draft(spec, wanted, seed, oddness), seed, oddness)


def _name(target: Target) -> str:
    return f"{PREFIX}{_NOUNS[target.kind]} {target}"
