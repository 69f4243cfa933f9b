"""Runs a scenario through an installed package's command: `batch -`, or `run` when alone."""

from __future__ import annotations

import asyncio
import json
import re
import signal
import subprocess
import sys
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Callable, Hashable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from typing import TextIO, TypeAlias

from twincast_runtime.spec import Spec
from twincast_runtime.values.media import extension_of, media_type_of

from ....folders import temporary_folder
from ...mock.playback import Playback
from ...scenario import Scenario
from ...scenario.files import ScenarioFile
from ..environments.install import Engine, Installed
from ..environments.processes import child_process, tell
from ..programs import tools_option
from .route import Answer, Ask, Case, RouteError, answer_pauses

_Launch: TypeAlias = Callable[[list[str]], AbstractAsyncContextManager[Process]]

_EXIT_CODES = {"completed": 0, "approval_required": 3}
# A name that every system stores as it is.
_PORTABLE_NAME = re.compile(
    r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\b)[\w -]{1,60}\.\w{1,10}", re.ASCII
)

if sys.platform == "win32":
    # Only Ctrl+Break can be sent to one child there, and only to one with a group of its own.
    _INTERRUPT = signal.CTRL_BREAK_EVENT
    _CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _INTERRUPT = signal.SIGTERM
    _CREATION_FLAGS = 0


def exit_code_of(stop_reason: str | None) -> int:
    return _EXIT_CODES.get(stop_reason or "", 1)


def run_can_take(spec: Spec, scenario: Scenario) -> bool:
    """Whether `run -` reads this input and its files unchanged. `batch` takes any."""
    if any(_name_on_disk(file) != file.name for file in scenario.files):
        return False
    if spec["input_kind"] == "json":
        return True
    text = scenario.input
    if not isinstance(text, str):
        return False
    return not (text.startswith("\ufeff") or text.endswith("\n") or "\r\n" in text)


def _name_on_disk(file: ScenarioFile) -> str:
    """With `--file`, only the name and the bytes can tell a file's type."""
    tells_type = media_type_of(file.name, "", file.content()) == file.kind()
    is_usable = tells_type and _PORTABLE_NAME.fullmatch(file.name)
    return file.name if is_usable else f"renamed.{extension_of(file.kind())}"


class CommandRoute:
    """The route through one package's command."""

    big_integers_as_text = False

    def __init__(self, spec: Spec, installed: Installed, engine: Engine) -> None:
        self.name = f"{engine} command"
        self._spec = spec
        self._installed = installed
        self._engine = engine

    def sharing(self, case: Case) -> Hashable:
        return case.name if case.alone else None

    @asynccontextmanager
    async def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AsyncIterator[Ask]:
        with tools_option(self._spec, self._engine) as tools:
            launch = partial(self._launch, variables, stderr, tools)
            if case.alone:
                yield partial(_resuming, launch, partial(self._ask_run, launch))
                return
            async with launch(["batch", "-"]) as process:
                yield partial(_resuming, launch, partial(_ask_batch, process))
                await _finish_batch(process)

    def _launch(
        self, variables: Mapping[str, str], stderr: TextIO, tools: list[str], arguments: list[str]
    ) -> AbstractAsyncContextManager[Process]:
        return child_process(
            [*self._installed.command(self._engine), *arguments, *tools],
            cwd=self._installed.workdir,
            env=self._installed.environment(variables),
            stderr=stderr,
            creationflags=_CREATION_FLAGS,
        )

    async def _ask_run(
        self, launch: _Launch, case: Case, playback: Playback, cancel: asyncio.Event
    ) -> Answer:
        value = case.scenario.input
        text = value if self._spec["input_kind"] == "text" else json.dumps(value)
        options = [f"--{name}={given}" for name, given in _identity(case).items()]
        with temporary_folder() as folder:
            for number, file in enumerate(case.scenario.files):
                path = folder / str(number) / _name_on_disk(file)
                path.parent.mkdir()
                path.write_bytes(file.content())
                options.append(f"--file={path}")
            return await _to_the_end(launch, ["run", "-", "--json", *options], text, cancel)


def _identity(case: Case) -> dict[str, str]:
    given = {"caller": case.scenario.caller, "session": case.session}
    return {name: value for name, value in given.items() if value is not None}


async def _resuming(
    launch: _Launch, ask: Ask, case: Case, playback: Playback, cancel: asyncio.Event
) -> Answer:
    """Runs a case to its end. With no terminal, each approval is a pause and a `resume`."""

    async def resume(journal: str, granted: bool) -> Answer:
        decision = "--approve" if granted else "--deny"
        return await _to_the_end(launch, ["resume", journal, decision, "--json"], "", cancel)

    return await answer_pauses(case, playback, await ask(case, playback, cancel), resume)


async def _ask_batch(
    process: Process, case: Case, playback: Playback, cancel: asyncio.Event
) -> Answer:
    assert process.stdout
    line = {"input": case.scenario.input, **_identity(case)}
    if case.scenario.files:
        line["files"] = [file.as_json() for file in case.scenario.files]
    tell(process, line)
    printed = await process.stdout.readline()
    if not printed:
        raise RouteError(f"`batch` exited with {await process.wait()} and gave no result.")
    return _read_result(printed)


async def _to_the_end(
    launch: _Launch, arguments: list[str], stdin: str, cancel: asyncio.Event
) -> Answer:
    async with launch(arguments) as process:
        interrupter = asyncio.create_task(_interrupt(process, cancel))
        try:
            printed, _ = await process.communicate(stdin.encode())
        finally:
            interrupter.cancel()
    exited = f"`{arguments[0]}` exited with {process.returncode}"
    if not printed:
        raise RouteError(f"{exited} and gave no result.")
    answer = _read_result(printed)
    stop_reason = str((answer.result or {}).get("stop_reason"))
    expected = exit_code_of(stop_reason)
    if process.returncode != expected:
        raise RouteError(f"{exited}, but {stop_reason} means {expected}.")
    return answer


async def _interrupt(process: Process, cancel: asyncio.Event) -> None:
    await cancel.wait()
    with suppress(ProcessLookupError):
        process.send_signal(_INTERRUPT)


async def _finish_batch(process: Process) -> None:
    assert process.stdin
    process.stdin.close()
    printed, _ = await process.communicate()
    if printed:
        raise RouteError(f"`batch` printed more than its results: {printed[:200]!r}")


def _read_result(printed: bytes) -> Answer:
    with suppress(ValueError):
        text = printed.decode()
        result = json.loads(text)
        if isinstance(result, dict):
            return Answer(result, text)
    raise RouteError(f"The command printed something other than a result: {printed[:200]!r}")
