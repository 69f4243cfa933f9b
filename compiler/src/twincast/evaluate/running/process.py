"""One installed package, in a process that serves any number of runs at once.

Both sides write a JSON object a line. An *order* says what to `do` with a journal, and gets a
`result` or a `refusal`. On the way, the process puts a *question* for each effect whose kind the
order `asks` for. The answer is the effect's `reply`, or null to have the effect performed. So
what is scripted and what may be sent are decided here, once for both packages.
"""

from __future__ import annotations

import asyncio
import json
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from twincast_runtime.host import UsageError
from twincast_runtime.host.effects import Reply

from ...verify.run.environments.install import Engine, Installed
from ...verify.run.environments.processes import child_process, tell

_PROGRAMS = Path(__file__).with_name("programs")

Answerer: TypeAlias = Callable[[dict[str, Any], dict[str, str]], Awaitable[Reply | None]]
"""Gets an effect and the contents of files by id, to which it adds those of its reply."""


class RefusedError(UsageError):
    """The package would not begin what it was ordered to do."""


class Done(NamedTuple):
    result: dict[str, Any]
    seconds: float


class PackageProcess:
    """Gives orders to the process, and passes its questions on."""

    def __init__(self, engine: Engine, process: Process, tasks: asyncio.TaskGroup) -> None:
        self.engine = engine
        self._process = process
        self._tasks = tasks
        self._numbers = count()
        self._open: dict[int, tuple[asyncio.Future[Any], Answerer | None]] = {}
        self._is_closing = False

    async def order(self, order: Mapping[str, Any], answerer: Answerer | None = None) -> Done:
        number = next(self._numbers)
        ended = asyncio.get_running_loop().create_future()
        self._open[number] = (ended, answerer)
        tell(self._process, {**order, "order": number})
        message = await ended
        if "refusal" in message:
            raise RefusedError(message["refusal"])
        return Done(message["result"], message["seconds"])

    async def listen(self) -> None:
        assert self._process.stdout
        while (line := await self._process.stdout.readline()).endswith(b"\n"):
            message = json.loads(line)
            if "question" in message:
                self._tasks.create_task(self._answer(message, self._open[message["order"]][1]))
            elif not (ended := self._open.pop(message["order"])[0]).done():
                ended.set_result(message)
        if not self._is_closing:
            raise UsageError(
                f"The {self.engine} package's process ended with {await self._process.wait()}. "
                "What is done is kept, so run the command again to go on."
            )

    async def close(self) -> None:
        self._is_closing = True
        tell(self._process, "close")
        await self._process.wait()

    async def _answer(self, message: dict[str, Any], answerer: Answerer | None) -> None:
        contents = dict(message["contents"])
        reply = answerer and await answerer(message["effect"], contents)
        new = {id: contents[id] for id in contents.keys() - message["contents"].keys()}
        tell(self._process, {"question": message["question"], "reply": reply, "contents": new})


@asynccontextmanager
async def started(
    installed: Installed, engine: Engine, environ: Mapping[str, str]
) -> AsyncIterator[PackageProcess]:
    """The process has the user's variables and folder, as the package's own command would."""
    command: list[str | Path]
    if engine == "python":
        # With -I, nothing of the user's own Python can stand in for what was installed.
        command = [installed.python, "-I", _PROGRAMS / "serve.py", installed.package["module"]]
    else:
        command = [installed.node, _PROGRAMS / "serve.mjs", installed.npm_package]
    # In a session of its own, it does not hear the terminal's Ctrl-C before this process does.
    async with (
        child_process(command, env=environ, start_new_session=True) as process,
        asyncio.TaskGroup() as tasks,
    ):
        served = PackageProcess(engine, process, tasks)
        tasks.create_task(served.listen())
        yield served
        await served.close()
