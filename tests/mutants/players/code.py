"""Answers code steps from a record. The trace digest still shows what each was asked."""

from unittest.mock import patch

from twincast_runtime.values.json import canonical, parse
from twincast_runtime.world.code.interpreters import Interpreters
from twincast_runtime.world.failure import Failure


def recording_code(replies):
    """Runs the code, and writes each reply into `replies` under its step."""
    interpret = Interpreters.call

    async def call(interpreters, effect, *others):
        reply = await interpret(interpreters, effect, *others)
        replies[effect.step] = canonical(reply)
        return reply

    return patch.object(Interpreters, "call", call)


def replaying_code(replies):
    async def call(_interpreters, effect, *_):
        if effect.step not in replies:
            raise Failure("code_unavailable", language=effect.code["language"])
        return parse(replies[effect.step], 100)

    return patch.object(Interpreters, "call", call)
