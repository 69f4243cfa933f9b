"""Runs that got through code, from which a draft copies what the code was given."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from random import Random
from typing import NamedTuple

from twincast_runtime.values.json import Json

from ..run.observation import Observation
from ..scenario import ModelReply, Scenario
from ..scenario.steps import called_tools, find_reply, parse_step, without_fallback
from .sampler import Constraint, Rank
from .schemas import having
from .targets import Target, reached_by

# The chance that a draft copies a value. Only a change can take a run somewhere new.
_LOYALTIES = (1, 1, 1, 0.5)


class Precedent(NamedTuple):
    """What a run reached, and with which values.

    `arguments` has those of each tool's first call that succeeded. `answers` has, by the path of
    each agent, the last text that its model said.
    """

    reached: set[Target]
    input: Json
    arguments: dict[str, Json]
    answers: dict[str, str]


def precedent_of(scenario: Scenario, observation: Observation) -> Precedent:
    arguments: dict[str, Json] = {}
    running: dict[str, list[Json]] = {}
    for event in observation.events:
        if event["type"] == "tool_call":
            running.setdefault(event["name"], []).append(event["args"])
        elif event["type"] == "tool_result" and running.get(event["name"]):
            given = running[event["name"]].pop(0)
            if event["status"] == "ok":
                arguments.setdefault(event["name"], given)
    answers = {}
    for positions in filter(None, map(parse_step, observation.requests)):
        _, reply = find_reply(scenario, positions)
        is_model = without_fallback(positions)[-1].section == "model"
        if is_model and isinstance(reply, ModelReply) and reply.say:
            answers["/".join(called_tools(positions))] = reply.say
    return Precedent(reached_by(observation), scenario.input, arguments, answers)


class Precedents:
    """The precedents that one draft may follow. Each question narrows them, so answers agree."""

    def __init__(self, precedents: Iterable[Precedent], random: Random) -> None:
        self._random = random
        self._left = list(precedents)
        self._loyalty = random.choice(_LOYALTIES) if self._left else 0
        self._is_followed = False
        random.shuffle(self._left)

    def prefer(self, wanted: Collection[Target]) -> None:
        """Keeps those that reached the most of `wanted`."""
        shares = [len(each.reached.intersection(wanted)) for each in self._left]
        best = max(shares, default=0)
        self._left = [each for each, share in zip(self._left, shares, strict=True) if share == best]

    def reached(self, target: Target) -> bool:
        return bool(self._left) and target in self._left[0].reached

    def arguments(self, tool: str, *, afresh: bool) -> list[Constraint]:
        """With `afresh`, the same arguments would not do, so at least one is left out."""
        self.prefer([Target("tools", tool, "ok")])
        if not self._left or tool not in self._left[0].arguments:
            return []
        self._is_followed = True
        copied = self._copied(self._left[0].arguments[tool], Rank.NEEDED)
        if afresh and copied:
            return self._random.sample(copied, self._random.randrange(len(copied)))
        return copied

    def answer(self, workflow: str, verdicts: Collection[Target]) -> str | None:
        """An answer that may get the same verdicts again."""
        if not (self._left and self._copies()):
            return None
        self._left.sort(key=lambda each: -len(each.reached.intersection(verdicts)))
        if not any(map(self.reached, verdicts)):
            return None
        self._is_followed = True
        return self._left[0].answers.get(workflow)

    def input(self) -> list[Constraint]:
        """Ask last. It is for what code reads by ways that cannot be traced back."""
        return self._copied(self._left[0].input, Rank.LIKELY) if self._is_followed else []

    def input_at(self, steps: Sequence[str | int | None]) -> list[Constraint]:
        """Holds on to the member of the input into which a path leads."""
        given = self._left[0].input
        if steps and isinstance(given, dict):
            given = {key: member for key, member in given.items() if key == steps[0]}
        return self._copied(given, Rank.TARGET)

    def _copied(self, value: Json, rank: Rank) -> list[Constraint]:
        """Each member is a constraint of its own, so that a target can overrule just one."""
        schemas = [{"const": value}]
        if isinstance(value, dict):
            schemas = [having(key, {"const": member}) for key, member in value.items()]
        return [Constraint(rank, schema) for schema in schemas if self._copies()]

    def _copies(self) -> bool:
        return self._random.random() < self._loyalty
