"""Derives scenarios from a snapshot: some planned to reach each target, and some at random."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from twincast_runtime.spec import history_turns

from ...snapshot import Frozen
from ..run.capture import Captured
from ..scenario import Scenario
from .interruptions import interrupted
from .responder import capture_drafts, unscripted_from
from .search import ODDNESS, Search
from .targets import Target
from .turns import draft_scenario

PREFIX = "generated/"

# Without a count, planned runs end after this many requests, since requests are what takes time.
_MOST_REQUESTS = 1500
_USUAL_RANDOM = 8

_NOUNS = {
    "tools": "tool",
    "guards": "guard",
    "criteria": "criterion",
    "ports": "port",
    "fallbacks": "fallback",
    "stop_reasons": "stop",
}


def generate(
    frozen: Frozen,
    *,
    seed: int = 0,
    count: int | None = None,
    written: Mapping[str, Scenario] | None = None,
) -> dict[str, Scenario]:
    """`count` scenarios: first the planned ones, and then random ones. Run them as `scripted`.

    Without `count`, there are as many as the targets take, and a few more. The `written` scenarios
    show how to get through code.
    """
    if count == 0:
        return {}
    search = Search(frozen, seed, written or {})
    runs: dict[Target, Captured] = {}
    requests = 0
    for target, run in search.attempts():
        requests += len(run.observation.requests)
        if target is not None:
            runs[target] = run
        if len(runs) == count or (count is None and requests >= _MOST_REQUESTS):
            break
    scenarios = {_name(target): run.scenario for target, run in runs.items()}
    if count is None or len(scenarios) < count:
        cut_short = interrupted(frozen, runs.values())
        scenarios |= {_name(target): scenario for target, scenario in cut_short.items()}
    wanted = _USUAL_RANDOM if count is None else count - len(scenarios)
    scenarios |= _random(frozen, seed, wanted, search)
    return dict(list(scenarios.items())[:count])


def _random(frozen: Frozen, seed: int, count: int, search: Search) -> dict[str, Scenario]:
    """Scenarios that each try a few targets at once. With history, some follow earlier turns."""
    spec, goals = frozen.spec, search.goals
    has_history = history_turns(spec) is not None
    unscripted = {}
    for number in range(1, count + 1):
        random = Random(f"{seed} aims {number}")
        wanted = random.sample(goals, min(random.randint(1, 4), len(goals)))
        draft = draft_scenario(spec, wanted, f"{seed} {number}", ODDNESS[0], search.precedents)
        if has_history and number % 2:
            draft = search.after_completed_turns(draft, random, 2)
        name = f"{PREFIX}random {number}"
        unscripted[name] = unscripted_from(spec, draft, f"{seed} {number}", ODDNESS[0])
    return {name: run.scenario for name, run in capture_drafts(frozen, unscripted).items()}


def _name(target: Target) -> str:
    return f"{PREFIX}{_NOUNS[target.kind]} {target}"
