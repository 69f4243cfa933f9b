"""Writes each effect of a run, and how it ended, to the debug log."""

from __future__ import annotations

from ..debug import at_step, log
from ..protocol.effects import Deadline, Effect, Fault, Reply, World
from ..values.fields import value_at
from ..values.json import canonical
from ..values.work import Work

# What a reply says of itself. The rest is the run's content, which stays out of the log.
_SHOWN = ("status", "media_type", "finish", "input_tokens", "output_tokens", "is_error", "approved")


class LoggedWorld:
    """A World that passes effects on to another, and logs them."""

    def __init__(self, world: World) -> None:
        self._world = world

    async def perform(self, effect: Effect) -> Reply:
        with at_step(effect.step):
            started = self.elapsed()
            log(_describe_effect(effect))
            reply = await self._world.perform(effect)
            log(f"after {round((self.elapsed() - started) * 1000)} ms: {_describe_reply(reply)}")
            return reply

    async def compute(
        self, place: str, deadline: Deadline | None, work: Work[None]
    ) -> Fault | None:
        interruption = await self._world.compute(place, deadline, work)
        if interruption:
            with at_step(place):
                log(f"while computing: {_describe_reply(interruption)}")
        return interruption

    def elapsed(self) -> float:
        return self._world.elapsed()


def _describe_effect(effect: Effect) -> str:
    """A URL has its variables unresolved and no query, so it holds no secret."""
    if effect.kind == "model" or effect.kind == "http":
        parts = [
            part if isinstance(part, str) else f"${{{value_at(part, 'name')}}}"
            for part in effect.request["url"]
        ]
        return f"{effect.kind} {effect.request['method']} {''.join(parts).partition('?')[0]}"
    if effect.kind == "mcp" or effect.kind == "approval":
        return f"{effect.kind} {effect.request['tool']}"
    if effect.kind == "host":
        return f"{effect.kind} {effect.request['function']}"
    if effect.kind == "code":
        return f"{effect.kind} {effect.code['language']}"
    return effect.kind


def _describe_reply(reply: Reply) -> str:
    if "fault" in reply:
        return f"fault {value_at(reply, 'fault')}"
    facts = [f"{name}={canonical(value_at(reply, name))}" for name in _SHOWN if name in reply]
    return " ".join(facts) or "done"
