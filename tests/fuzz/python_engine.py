"""Plays a script on the Python engine, and writes into it the replies that were made up.

Only the socket is replaced, at `HttpClient.send`. `node_engine.ts` mirrors this file.
"""

import asyncio
import hashlib
import json
import traceback
from collections import Counter
from functools import partial
from unittest.mock import patch

from twincast_runtime import Pipeline
from twincast_runtime.core.frame import Frame
from twincast_runtime.core.turns import Turns
from twincast_runtime.errors import UsageError
from twincast_runtime.flows.start import run_to_result
from twincast_runtime.journal.journal import Journal
from twincast_runtime.journal.recording import Recording, read_recording
from twincast_runtime.snapshot import Snapshot
from twincast_runtime.values.json import canonical
from twincast_runtime.world.failure import Failure
from twincast_runtime.world.functions import current_step
from twincast_runtime.world.http.client import HttpClient
from twincast_runtime.world.http.round_trip import read_reply
from twincast_runtime.world.state.conversations import ConversationFiles

from .deltas import cut
from .dice import Dice
from .host import functions, listener, unmarking

# Far longer than any run takes, even one that has to compile an interpreter.
HANG_SECONDS = 90


class _Memory:
    location = "journal"

    def __init__(self, script):
        self.lines = list(script["journal"])
        self._script = script

    async def append(self, record, durable):
        line = canonical(record)
        self.lines.append(line)
        if durable:
            await _delay(self._script, line)
        return True


class _Conversations:
    """The files, or else the `turns` of the script, which lets a run be played again."""

    def __init__(self, environ):
        self.turns = None
        self._files = ConversationFiles(environ)

    async def recall(self, conversation, count):
        return await self._files.recall(conversation, count) if self.turns is None else self.turns

    async def remember(self, conversation, run_id, turn):
        if self.turns is None:
            await self._files.remember(conversation, run_id, turn)


class PythonEngine:
    """Plays the scripts of one snapshot.

    `counts` has what no result shows of the latest: how often anything came to a `stop`, even if
    `on_error` or a model made up for it, and how often a branch had to `wait` for its turn.
    """

    def __init__(self, frozen, environ):
        self.counts = Counter()
        self._snapshot = Snapshot(frozen.spec, frozen.digest)
        self._conversations = _Conversations(environ)
        self._pipeline = Pipeline(
            self._snapshot,
            environ=environ,
            conversations=self._conversations,
            interpreters=frozen.interpreters,
        )

    async def play(self, script, outside):
        """Gives what was observed, and the journal. `outside` has the replies and the approvals."""
        seen, sink = {"events": [], "deltas": [], "requests": {}}, _Memory(script)
        self._conversations.turns = script["turns"] and json.loads(script["turns"])
        self.counts = Counter()
        with (
            patch.object(HttpClient, "send", _socket(outside, script, seen)),
            _counting(Frame, "stop", self.counts),
            _counting(Turns, "wait", self.counts),
        ):
            try:
                async with asyncio.timeout(HANG_SECONDS):
                    seen |= await self._carry_out(script, outside, sink, seen)
            except Exception:
                seen["crash"] = traceback.format_exc()
        return seen, sink.lines

    async def aclose(self):
        await self._pipeline.aclose()

    async def _carry_out(self, script, outside, sink, seen):
        async def approve(request):
            question = canonical(request)
            await _delay(script, question)
            answer = outside.approval(question, script["may_pause"])
            return script["approvals"].setdefault(question, answer)

        opening, answer = json.loads(script["opening"], object_hook=unmarking), script["answer"]
        options = {
            "on_event": listener(seen),
            "approve": approve if answer is None else answer,
            "tools": functions(opening["answers"], partial(_note_call, seen)),
        }
        if script["portable"]:
            return {"result": await self._resume_text(sink, options)}
        try:
            recording = self._recording(script, opening, sink)
        except UsageError as error:
            return {"refused": str(error)}
        if script["replay"]:
            journal = Journal(recording, None, sink)
            return {"result": await run_to_result(self._snapshot, journal, options["on_event"])}
        return {"result": await self._pipeline.carry_out(recording, sink, options)}

    async def _resume_text(self, sink, options):
        result = await self._pipeline.aresume("\n".join(sink.lines), **options)
        if result.pending:
            sink.lines = result.pending["journal"].rstrip("\n").split("\n")
            result.pending["journal"] = sink.location
        return result

    def _recording(self, script, given, sink):
        if sink.lines:
            return read_recording(sink.location, sink.lines, self._snapshot.digest)
        opening = self._pipeline.begin(given["input"], given["options"])
        opening["run_id"] = script["id"]
        sink.lines.append(canonical(opening))
        return Recording(opening)


def _socket(outside, script, seen):
    async def send(client, message, route, limit):
        step = message.headers["twincast-step"]
        body = None if message.body is None else message.body.decode("latin-1")
        request = [message.method, *message.url.origin, message.url.target, message.headers, body]
        seen["requests"].setdefault(step, []).append(request)
        replies = script["replies"].setdefault(step, [])
        try:
            reply = outside.reply(message, len(replies))
        except Exception:
            # The engine would turn this into a fault, and hide it.
            seen["crash"] = traceback.format_exc()
            raise
        await _delay(script, step)
        if isinstance(reply, str):
            replies.append(reply)
            raise Failure(reply)
        replies.append([reply.status, reply.headers, reply.body.decode("latin-1")])
        if not message.watch:
            return reply
        pieces = _in_pieces(script, reply.body)
        return reply._replace(
            body=await read_reply(message, reply.status, reply.headers, pieces, limit)
        )

    return send


async def _in_pieces(script, body):
    """Each pace cuts a stream at other bytes."""
    for piece in cut(Dice(script["pace"]), body):
        yield piece


def _note_call(seen, name, arguments):
    seen["requests"].setdefault(current_step.get(), []).append([name, arguments])


async def _delay(script, key):
    """Lets the event loop go round, as often as follows from the key and the script's `pace`."""
    drawn = hashlib.sha256(f"{script['pace']} {key}".encode()).digest()[0]
    # In a task of its own, so that no round has to pass through all the calls that wait for it.
    await asyncio.create_task(_go_round((drawn % 5) ** 2))


async def _go_round(rounds):
    for _ in range(rounds):
        await asyncio.sleep(0)


def _counting(owner, name, counts):
    method = getattr(owner, name)

    def counted(*arguments, **named):
        counts[name] += 1
        return method(*arguments, **named)

    return patch.object(owner, name, counted)
