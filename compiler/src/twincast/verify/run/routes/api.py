"""Runs a scenario through an installed package's API, in a small program that calls it."""

from __future__ import annotations

import asyncio
import json
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Hashable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TextIO

from twincast_runtime.spec import Spec, host_functions

from ...mock.playback import Playback
from ..environments.install import Engine, Installed
from ..environments.processes import child_process, tell
from ..programs import programs_for
from .route import Answer, Ask, Case, RouteError, answer_pauses, split_variables


def has_application(spec: Spec) -> bool:
    """Whether the API does more for this workflow than the command, which calls it, can show."""
    return "streams" in spec or "files" in spec or bool(host_functions(spec))


class ApiRoute:
    """The route through one package's `run` and `resume`."""

    big_integers_as_text = False

    def __init__(self, spec: Spec, installed: Installed, engine: Engine) -> None:
        self.name = f"{engine} api"
        self._spec = spec
        self._installed = installed
        self._engine = engine

    def sharing(self, case: Case) -> Hashable:
        return None

    @asynccontextmanager
    async def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AsyncIterator[Ask]:
        installed = self._installed
        environ, of_caller = split_variables(self._spec, variables)
        with programs_for(self._spec, self._engine) as (application, functions):
            if self._engine == "python":
                # With -P, the modules beside the program cannot hide a package of the same name.
                command = [installed.python, "-P", application, installed.package["module"]]
            else:
                command = [installed.node, application, installed.npm_package / "index.js"]
            async with child_process(
                [*map(str, command), functions],
                cwd=installed.workdir,
                env=installed.environment(environ),
                stderr=stderr,
            ) as process:
                yield partial(self._ask, process, of_caller)
                await process.communicate(b"")

    async def _ask(
        self,
        process: Process,
        env: dict[str, str],
        case: Case,
        playback: Playback,
        cancel: asyncio.Event,
    ) -> Answer:
        async def call(options: dict[str, Any], **operand: Any) -> Answer:
            tools = list(host_functions(self._spec))
            asked = {**operand, "options": {**options, "env": env}, "tools": tools}
            printed = await _exchange(process, asked, cancel)
            told = json.loads(printed)
            playback.events[:] = told["events"]
            return Answer(told["result"], printed, told["events"])

        async def resume(journal: str, granted: bool) -> Answer:
            return await call({"approve": granted}, journal=journal)

        options = case.options()
        if "files" in options:
            options["files"] = [file.as_json() for file in case.scenario.files]
        return await answer_pauses(
            case, playback, await call(options, input=case.scenario.input), resume
        )


async def _exchange(process: Process, asked: dict[str, Any], cancel: asyncio.Event) -> str:
    assert process.stdout
    tell(process, asked)

    async def interrupt() -> None:
        await cancel.wait()
        tell(process, "cancel")

    interrupter = asyncio.create_task(interrupt())
    try:
        printed = await process.stdout.readline()
    finally:
        interrupter.cancel()
    if not printed:
        raise RouteError(f"The program exited with {await process.wait()} and gave no result.")
    return printed.decode()
