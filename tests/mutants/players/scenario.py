"""Plays the turns of a scenario through `run` and `resume`. The socket is replaced."""

import asyncio
import json
import os
import re
import tempfile
from base64 import b64decode
from contextlib import aclosing, contextmanager
from functools import partial
from unittest.mock import patch

from fuzz.host import Error, listener, marked, unmarking

from twincast_runtime import Pipeline
from twincast_runtime.errors import UsageError
from twincast_runtime.snapshot import Snapshot
from twincast_runtime.world.failure import Failure
from twincast_runtime.world.functions import current_step
from twincast_runtime.world.http.client import HttpClient
from twincast_runtime.world.http.message import Response
from twincast_runtime.world.http.round_trip import read_reply
from twincast_runtime.world.interactive import InteractiveWorld

from .code import replaying_code

# What a line of the debug log has of this one run: its id, and a duration.
_OWN = re.compile(r"^twincast \w+|after \d+ ms")


class Recorded:
    """The outside of a turn, as it was recorded."""

    interpreters = None

    def __init__(self, turn):
        self.turn = turn

    def code(self):
        return replaying_code(self.turn["code"])

    def reply(self, step, attempt, _request):
        replies = self.turn["replies"].get(step, [])
        return replies[attempt] if attempt < len(replies) else {"fault": "reset", "rounds": 0}

    def approval(self, number, _pending):
        answers = self.turn["approvals"]
        return answers[number] if number < len(answers) else None


async def play_scenario(spec, outsides):
    """What each turn showed. The turns share a folder for their conversation."""
    snapshot = Snapshot(spec, "digest")
    with tempfile.TemporaryDirectory(prefix="twincast-state-") as state:
        return [await _Turn(outside).play(snapshot, state) for outside in outsides]


class _Turn:
    def __init__(self, outside):
        self._outside = outside
        self._cancel = asyncio.Event()
        self._seen = {"events": [], "deltas": [], "requests": {}, "approvals": []}
        self._keys = {}

    async def play(self, snapshot, state):
        outside = self._outside
        environ = outside.turn["environ"] | {"TWINCAST_STATE_DIR": state}
        pipeline = Pipeline(snapshot, environ=environ, interpreters=outside.interpreters)
        faults, log = outside.turn["faults"], []
        sending = patch.object(HttpClient, "send", self._send)
        with sending, outside.code(), _failing(faults), _logging(log):
            async with aclosing(pipeline):
                try:
                    result = await self._run(pipeline)
                except UsageError as error:
                    return {"refused": str(error)}
        if result.stop_reason in ("timeout", "cancelled") and not faults:
            return {"stop_reason": result.stop_reason}
        (result.pending or {}).pop("journal", None)
        keys = sorted(" ".join(sorted(steps)) for steps in self._keys.values())
        return self._seen | {"result": result, "idempotency_keys": keys, "log": sorted(set(log))}

    async def _run(self, pipeline):
        turn, approvals = self._outside.turn, self._seen["approvals"]
        given = json.loads(turn["given"], object_hook=unmarking)
        options = {
            "env": turn["env"],
            "tools": {name: partial(self._call, name) for name in turn["functions"]},
            "on_event": listener(self._seen),
            "cancel": self._cancel,
        }
        result = await pipeline.arun(given["input"], **given["options"], **options)
        while pending := result.pending:
            answer = self._outside.approval(len(approvals), pending)
            if answer is None:
                break
            approvals.append([pending.tool, pending.args])
            # How far the other branches had come at the pause depends on timing.
            self._seen |= {"events": [], "deltas": []}
            result = await pipeline.aresume(pending.journal, approve=answer, **options)
        return result

    async def _send(self, message, _route, limit):
        headers, body = dict(message.headers), message.body or b""
        step = headers["twincast-step"]
        if key := headers.pop("idempotency-key", None):
            self._keys.setdefault(key, set()).add(step)
        if message.write:
            message.write.sent = True
        request = [message.method, message.url.target, headers, body.decode("latin-1")]
        reply = await self._reply(step, request)
        if reply["fault"] == "reset":
            raise Failure("connection_lost")
        status, received = reply["status"], reply["headers"]
        read = await read_reply(message, status, received, _pieces(reply), limit)
        return Response(status, received, read or b"")

    async def _call(self, name, /, **arguments):
        reply = await self._reply(current_step.get(), [name, marked(arguments)])
        told = json.loads(reply["body"], object_hook=unmarking)
        if "error" in told:
            raise Error(told["error"])
        for *outer, last in told["bytes"]:
            holder = told
            for key in outer:
                holder = holder[key]
            holder[last] = b64decode(holder[last])
        return told["value"]

    async def _reply(self, step, request):
        attempts = self._seen["requests"].setdefault(step, [])
        attempts.append(request)
        reply = self._outside.reply(step, len(attempts) - 1, request)
        for _ in range(reply["rounds"]):
            await asyncio.sleep(0)
        if reply["fault"] == "cancel":
            self._cancel.set()
        if reply["fault"] in ("cancel", "stall"):
            await asyncio.Event().wait()
        return reply


@contextmanager
def _failing(faults):
    """Makes the effects and the pieces of work at some places fail."""
    perform, compute = InteractiveWorld.perform, InteractiveWorld.compute

    async def performing(world, effect):
        return faults.get(effect.step) or await perform(world, effect)

    async def computing(world, place, *others):
        return faults.get(place) or await compute(world, place, *others)

    with patch.multiple(InteractiveWorld, perform=performing, compute=computing):
        yield


def _logging(lines):
    write = os.write

    def noting(descriptor, data):
        if descriptor != 2:
            return write(descriptor, data)
        # What code prints is not on record.
        if b": printed: " not in data:
            lines.append(_OWN.sub("", data.decode()))
        return len(data)

    return patch.object(os, "write", noting)


async def _pieces(reply):
    yield reply["body"].encode("latin-1")
    if reply["fault"] == "truncate":
        raise Failure("connection_lost")
