"""Plays runs on the Python engine, and keeps the replies that were made up for them.

Only the socket is replaced, at `HttpClient.send`. `node_engine.ts` mirrors this file.
"""

import json
import traceback
from unittest.mock import patch

from twincast_runtime import Pipeline
from twincast_runtime.errors import UsageError
from twincast_runtime.flows.start import run_to_result
from twincast_runtime.journal.journal import Journal
from twincast_runtime.journal.recording import Recording, read_recording
from twincast_runtime.snapshot import Snapshot
from twincast_runtime.values.json import canonical
from twincast_runtime.world.failure import Failure
from twincast_runtime.world.http.client import HttpClient

from .services import Services


class _Memory:
    location = "journal"

    def __init__(self, opening):
        self.lines = [canonical(opening)]

    async def append(self, record, durable):
        self.lines.append(canonical(record))
        return True


async def capture_runs(dice, frozen, environ, count):
    """Gives each run's script, from which Node plays it, and what was observed of it."""
    snapshot = Snapshot(frozen.spec, frozen.digest)
    pipeline = Pipeline(snapshot, environ=environ)
    played = []
    for number in range(count):
        services = Services(dice, frozen.spec)
        script = _script(services.opening(), number)
        seen = {"events": [], "requests": {}}
        with patch.object(HttpClient, "send", _socket(services, script, seen)):
            try:
                await _play(dice, snapshot, pipeline, script, seen)
            except Exception:
                seen["crash"] = traceback.format_exc()
        played.append((script, seen))
    await pipeline.aclose()
    return played


def _script(opening, number):
    start = {"id": f"{number:032x}", "input": json.dumps(opening["input"])}
    return opening | start | {"approvals": {}, "replies": {}, "journal": None}


def _socket(services, script, seen):
    async def send(client, message, route, limit):
        step = message.headers["twincast-step"]
        body = None if message.body is None else message.body.decode("latin-1")
        request = [message.method, *message.url.origin, message.url.target, message.headers, body]
        seen["requests"].setdefault(step, []).append(request)
        replies = script["replies"].setdefault(step, [])
        try:
            reply = services.answer(message)
        except Exception:
            # The engine would turn this into a fault, and hide it.
            seen["crash"] = traceback.format_exc()
            raise
        if isinstance(reply, str):
            replies.append(reply)
            raise Failure(reply)
        replies.append([reply.status, reply.headers, reply.body.decode("latin-1")])
        return reply

    return send


async def _play(dice, snapshot, pipeline, script, seen):
    async def approve(request):
        answer = dice.choice((True, True, True, False, None))
        return script["approvals"].setdefault(canonical(request), answer)

    identity = {"session": script["session"], "caller": script["caller"]}
    opening = pipeline.begin(json.loads(script["input"]), identity) | {"run_id": script["id"]}
    sink = _Memory(opening)
    options = {"on_event": seen["events"].append, "approve": approve}
    seen["result"] = await pipeline.carry_out(Recording(opening), sink, options)
    if seen["result"]["stop_reason"] == "approval_required":
        recording = read_recording(sink.location, sink.lines, snapshot.digest)
        options["approve"] = script["resume"]
        seen["resumed"] = await pipeline.carry_out(recording, sink, options)
    if dice.chance(0.15):
        script["journal"] = _damaged(dice, sink.lines)
        seen["replayed"] = await _replay(snapshot, script["journal"], sink)


def _damaged(dice, lines):
    place = dice.randrange(len(lines))
    line = lines[place]
    bent = [json.dumps(dice.bend(json.loads(line)))]
    stand_in = dice.choice(([line], [], [line, line], [dice.splinter(line)], bent, bent, bent))
    return [*lines[:place], *stand_in, *lines[place + 1 :]]


async def _replay(snapshot, lines, sink):
    try:
        recording = read_recording(sink.location, lines, snapshot.digest)
    except UsageError as error:
        return {"refused": str(error)}
    return await run_to_result(snapshot, Journal(recording, None, sink), lambda event: None)
