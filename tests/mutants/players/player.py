"""Plays any case of a suite: a vector, a scenario or a generated run."""

import asyncio
import json
from types import SimpleNamespace

from fuzz.python_engine import PythonEngine
from suites.engines import in_python

from twincast_runtime.values.json import canonical
from twincast_runtime.world.http.message import Response

from .code import replaying_code
from .scenario import Recorded, play_scenario


class Player:
    """Plays the cases of one suite."""

    def __init__(self, suite):
        self._suite = suite
        self._spec = json.loads(suite.get("spec", "null"))

    def play(self, case):
        if "call" in case:
            return canonical(in_python([json.loads(case["call"])]))
        if "turns" in case:
            spec = self._spec | case["changes"]
            return canonical(asyncio.run(play_scenario(spec, map(Recorded, case["turns"]))))
        return canonical(asyncio.run(self._play_generated(case)))

    async def _play_generated(self, case):
        frozen = SimpleNamespace(spec=self._spec, digest=self._suite["digest"], interpreters=None)
        engine, script = PythonEngine(frozen, self._suite["environ"]), json.loads(case["script"])
        outside = _Outside(script["replies"], script["approvals"])
        with replaying_code(case["code"]):
            seen, _ = await engine.play(script | {"replies": {}, "approvals": {}}, outside)
        await engine.aclose()
        return seen


class _Outside:
    """The replies and approvals that a generated run once got."""

    def __init__(self, replies, approvals):
        self._replies = replies
        self._approvals = approvals

    def reply(self, message, attempt):
        replies = self._replies.get(message.headers["twincast-step"], [])
        reply = replies[attempt] if attempt < len(replies) else "unreachable"
        if isinstance(reply, str):
            return reply
        status, headers, body = reply
        return Response(status, headers, body.encode("latin-1"))

    def approval(self, question, _may_pause):
        return self._approvals.get(question)
