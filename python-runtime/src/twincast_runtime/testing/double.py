"""A pipeline for an application's own tests. It opens no socket and writes no file."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Mapping
from typing import Any, cast

from ..errors import UsageError
from ..journal.journal import Sink
from ..journal.recording import Recording
from ..options import ResumeOptions, RunOptions
from ..pipeline import Input, Output, Pipeline
from ..protocol.effects import Reply, Turn, fault
from ..protocol.result import Result
from ..protocol.steps import in_order
from ..snapshot import Snapshot
from ..spec import Spec, host_functions
from ..values.fields import members_at, text_at
from ..values.json import Json, JsonError, adopt
from ..world.files import Files
from ..world.live import LiveEffect
from ..world.outlet import Backlog
from ..world.state.conversations import Conversation
from ..world.variables import fill
from .replies import play
from .script import Script, check_script, find_reply

_UNSCRIPTED = "twincast/unscripted"


class ScriptedPipeline(Pipeline[Input, Output]):
    """Each run takes its replies from the start of the script. All else in a run is real."""

    model_requests: list[Any]
    """The body of each request that its runs have made to a model, as JSON."""

    def __init__(self, snapshot: Snapshot, given: Script) -> None:
        script, lent = _take_script(given)
        _check_lent(snapshot.spec, lent)
        check_script(snapshot.spec, script)
        env = _made_up_env(snapshot.spec, script)
        player = _Player(script, env)
        variables = [variable["name"] for variable in snapshot.spec["variables"]]
        super().__init__(
            snapshot,
            tools=dict.fromkeys(host_functions(snapshot.spec), _not_lent) | lent,
            env=env,
            environ={name: os.environ[name] for name in os.environ if name not in variables},
            conversations=_ConversationsInMemory(),
            stand_in=player.answer,
        )
        self.model_requests = player.model_requests

    async def carry_out(
        self,
        recording: Recording,
        sink: Sink,
        options: RunOptions | ResumeOptions,
        backlog: Backlog | None = None,
    ) -> Result[Output]:
        """An agent would go on after a call with no reply, and so hide the mistake in the test."""
        result = await super().carry_out(recording, sink, options, backlog)
        for step in in_order(list(recording.entries)):
            reply = recording.entries[step]["reply"]
            if _UNSCRIPTED in (text_at(reply, "fault"), text_at(reply, "value")):
                raise UsageError(f"The script has no reply for the step {step}. Add one.")
        return result


class _Player:
    """Answers effects from a script. A host function that has no reply there is called."""

    def __init__(self, script: Json, values: Mapping[str, str]) -> None:
        self.model_requests: list[Json] = []
        self._script = script
        self._values = values

    async def answer(self, effect: LiveEffect, files: Files) -> Reply | None:
        if effect.kind == "code" or effect.kind == "clock":
            return None
        if effect.kind == "model":
            body = fill(effect.request["body"] or [], self._values, files.contents)
            self.model_requests.append(json.loads(body or "null"))
        reply = find_reply(self._script, effect.step)
        if reply is None:
            return None if effect.kind == "host" else fault(_UNSCRIPTED)
        await asyncio.sleep(cast(float, reply.get("delay", 0)))
        return play(effect, reply, files)


class _ConversationsInMemory:
    def __init__(self) -> None:
        self._turns: dict[Conversation, dict[str, Turn]] = {}

    async def recall(self, conversation: Conversation, count: int) -> list[Turn]:
        return list(self._turns.get(conversation, {}).values())[-count:]

    async def remember(self, conversation: Conversation, run_id: str, turn: Turn) -> None:
        self._turns.setdefault(conversation, {})[run_id] = turn


def _take_script(script: Any) -> tuple[Json, dict[str, object]]:
    """The script as JSON, and apart from it the real functions that stand under `tools`."""
    tools = script.get("tools") if isinstance(script, Mapping) else None
    lent = {}
    if isinstance(tools, Mapping):
        lent = {name: entry for name, entry in tools.items() if callable(entry)}
        script = {**script, "tools": {name: tools[name] for name in tools if name not in lent}}
    try:
        return adopt(script), lent
    except JsonError:
        raise UsageError("A script holds only JSON. Give a file's data in base64.") from None


def _check_lent(spec: Spec, lent: Mapping[str, object]) -> None:
    for name in lent:
        if name not in host_functions(spec):
            raise UsageError(f"script.tools has a function for {name}, which is no host function.")


def _made_up_env(spec: Spec, script: Json) -> dict[str, str]:
    """No variable of the workflow comes from the process, so a test needs and sees no key."""
    env: dict[str, Json] = {}
    for variable in spec["variables"]:
        made_up = "http://scripted.invalid" if variable["base_url"] else f"fake-{variable['name']}"
        env[variable["name"]] = variable["default"] or made_up
    env["TWINCAST_NOW"] = text_at(script, "now") or "2026-01-01T00:00:00Z"
    env["TWINCAST_SEED"] = text_at(script, "seed") or "scenario"
    env |= members_at(script, "env")
    return {name: value for name, value in env.items() if isinstance(value, str)}


def _not_lent(**_: object) -> str:
    """A test need not lend the functions that its run does not call."""
    return _UNSCRIPTED
