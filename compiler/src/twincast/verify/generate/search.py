"""Tries drafts until each target is reached or given up, and learns from the runs on the way."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from itertools import count
from random import Random
from typing import TypeAlias

from twincast_runtime.spec import languages_of

from ...snapshot import Frozen
from ..run.capture import Captured, Unscripted
from ..run.runner import run_from_source
from ..scenario import Scenario
from .interruptions import INTERRUPTIONS
from .precedents import Precedent, precedent_of
from .responder import capture_drafts, unscripted_from
from .targets import Target, failures_of_code, reached_by, targets
from .turns import draft_scenario, within_mcp

Attempt: TypeAlias = tuple[Target | None, Captured]
"""A run, with a target that no run before it has reached, if there is one."""

ODDNESS = (0.5, 0.5, 0.25, 0.25, 0, 0, 0, 0)
"""The chance of an odd value at each attempt at a target. Odd values may stop a run short of it."""

_BATCH = 8

# With code, the search goes on until so many guesses in a row have reached nothing new.
_PATIENCE = 96

# Code that makes a batch so slow would do so again. This goes by the clock, since a run does not
# show a timeout that `on_error` has caught, nor code that ends just in time.
_SLOW_BATCH_SECONDS = 20

_MOST_EARLIER_TURNS = 4


class Search:
    """Aims runs at a snapshot's targets."""

    def __init__(self, frozen: Frozen, seed: int, written: Mapping[str, Scenario]) -> None:
        self._frozen = frozen
        self._seed = seed
        self._targets = targets(frozen.spec)
        self._has_code = bool(languages_of(frozen.spec))
        aims = dict.fromkeys([*self._targets, *failures_of_code(frozen.spec)])
        self.goals = sorted((each for each in aims if each not in INTERRUPTIONS), key=_urgency)
        """What a plan can reach, in the order in which to try it."""
        self.precedents = self._precedents_in(written) if self._has_code else []
        self._unreached = list(self.goals)
        self._completed: list[Scenario] = []

    def attempts(self) -> Iterator[Attempt]:
        for attempt in range(len(ODDNESS)):
            waiting = self._unreached
            while waiting:
                yield from self._try([(goal, attempt) for goal in waiting[:_BATCH]])
                waiting = [goal for goal in waiting[_BATCH:] if goal in self._unreached]
        if self._has_code:
            yield from self._persist()

    def after_completed_turns(self, draft: Scenario, random: Random, turns: int) -> Scenario:
        """The draft after some of the runs so far, unless it has earlier turns of its own."""
        if draft.earlier or not self._completed:
            return draft
        return draft.model_copy(update={"earlier": random.choices(self._completed, k=turns)})

    def _persist(self) -> Iterator[Attempt]:
        """Code cannot be read backwards, so what lies behind it takes many more guesses."""
        attempts, fruitless = count(len(ODDNESS)), 0
        while fruitless < _PATIENCE and (
            goals := [goal for goal in self._unreached if self._targets.get(goal)]
        ):
            started = time.monotonic()
            numbers = [next(attempts) for _ in range(_BATCH)]
            for target, run in self._try([(goals[each % len(goals)], each) for each in numbers]):
                fruitless = 0 if target else fruitless + 1
                yield target, run
            if time.monotonic() - started > _SLOW_BATCH_SECONDS:
                return

    def _try(self, batch: list[tuple[Target, int]]) -> Iterator[Attempt]:
        unscripted = {str(index): self._guess(*each) for index, each in enumerate(batch)}
        runs = capture_drafts(self._frozen, unscripted).values()
        for (goal, _), run in zip(batch, runs, strict=True):
            reached = reached_by(run.observation)
            new = [target for target in self._unreached if target in reached]
            if new:
                self._unreached = [target for target in self._unreached if target not in reached]
                self._learn_from(run)
            yield goal if goal in new else next(iter(new), None), run

    def _guess(self, goal: Target, attempt: int) -> Unscripted:
        spec, seed = self._frozen.spec, f"{self._seed} {goal} {attempt}"
        oddness = ODDNESS[min(attempt, len(ODDNESS) - 1)]
        draft = draft_scenario(spec, [goal], seed, oddness, self.precedents)
        # Turns may leave a state that no plan can foresee, such as a count that code keeps.
        if spec["graph"] and "state" in spec["graph"] and not oddness and attempt % 2:
            random = Random(seed)
            turns = random.randint(1, _MOST_EARLIER_TURNS)
            draft = self.after_completed_turns(draft, random, turns)
        return unscripted_from(spec, draft, seed, oddness)

    def _learn_from(self, run: Captured) -> None:
        if self._has_code:
            self.precedents.append(precedent_of(*run))
        if run.observation.stop_reason == "completed" and not run.scenario.earlier:
            given = within_mcp(run.scenario.input)
            self._completed.append(run.scenario.model_copy(update={"input": given}))

    def _precedents_in(self, written: Mapping[str, Scenario]) -> list[Precedent]:
        prompt = {
            name: scenario
            for name, scenario in written.items()
            if not any(turn.may_wait() for turn in scenario.turns())
        }
        verdicts = run_from_source(self._frozen, prompt, scripted=prompt) if prompt else []
        return [
            precedent_of(prompt[each.name], each.reference)
            for each in verdicts
            if not each.reference.interrupted
        ]


def _urgency(target: Target) -> tuple[bool, bool]:
    """Tools come last, since they may be many and other runs reach some of them on the way."""
    return target.kind != "stop_reasons", target.kind == "tools"
