"""Calls code in its interpreter: off the event loop, a few calls at once, each within its time."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ...debug import log_cause
from ...protocol.effects import CodeEffect, CodeReply, Fault, fault
from ...spec import Language
from ...values.large_json import writing
from ..failure import Failure
from ..pacing import in_turns
from .machine import Machine, load_machine
from .places import Places
from .replies import Call, read_reply, result_limits

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable


class Interpreters:
    """The interpreters in a folder, each in a folder named after its language."""

    def __init__(self, folder: str | Traversable | None, environ: Mapping[str, str]) -> None:
        self._folder = Path(folder) if isinstance(folder, str) else folder
        self._environ = environ
        self._machines: dict[Language, Machine] = {}
        self._places = Places()

    async def prepare(self, language: Language) -> None:
        """Loads an interpreter ahead of its first call, or raises `Failure`."""
        await self._load(language)

    async def call(
        self, effect: CodeEffect, run: object, seed: str, limit: int
    ) -> CodeReply | Fault:
        """`run` stands for the caller, `seed` is 32 bytes in hexadecimal, and `limit` is bytes."""
        code = effect.code
        request = {
            "task": "call",
            "source": code["source"],
            "arguments": effect.request["arguments"],
            "seed": seed,
            "most": result_limits(limit),
        }
        now = datetime.fromisoformat(effect.request["now"]).timestamp()
        call = Call(await in_turns(writing(request)), now, code["timeout"], code["memory"], limit)
        machine = await self._load(code["language"])
        async with self._places.hold(run):
            try:
                outcome = await machine.run(call)
            except TimeoutError:
                return fault("code_timeout", seconds=code["timeout"])
        return await in_turns(read_reply(outcome, call))

    async def _load(self, language: Language) -> Machine:
        try:
            if self._folder is None:
                raise FileNotFoundError("the pipeline was given no folder of interpreters")
            if language not in self._machines:
                loading = load_machine(self._folder / language, self._environ)
                self._machines[language] = await asyncio.wrap_future(loading)
            return self._machines[language]
        except Exception as error:
            log_cause("cannot load the interpreter", error)
            raise Failure("code_unavailable", language=language) from error
