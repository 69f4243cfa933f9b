"""Runs a scenario through an installed package's command: `batch -`, or `run` when alone."""

from __future__ import annotations

import asyncio
import json
import signal
import subprocess
import sys
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Hashable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TextIO

from twincast_runtime.spec import Spec

from ..install import Engine, Installed
from ..scenario import Scenario
from ..take import Take
from .route import Answer, Ask, Case, RouteError

_EXIT_CODES = {"completed": 0, "approval_required": 3}
_LONGEST_LINE = 2**30

if sys.platform == "win32":
    # Only Ctrl+Break can be sent to one child there, and only to one with a group of its own.
    _INTERRUPT = signal.CTRL_BREAK_EVENT
    _CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _INTERRUPT = signal.SIGTERM
    _CREATION_FLAGS = 0


def run_can_take(spec: Spec, scenario: Scenario) -> bool:
    """Whether `run -` reads this input unchanged. `batch` takes any."""
    if spec["input_kind"] == "json":
        return True
    text = scenario.input
    if not isinstance(text, str):
        return False
    return not (text.startswith("\ufeff") or text.endswith("\n") or "\r\n" in text)


class CommandRoute:
    big_integers_as_text = False

    def __init__(self, spec: Spec, installed: Installed, engine: Engine) -> None:
        self.name = f"{engine} command"
        self._spec = spec
        self._installed = installed
        self._engine = engine

    def sharing(self, case: Case) -> Hashable:
        return case.number if case.alone else None

    @asynccontextmanager
    async def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AsyncIterator[Ask]:
        caller = case.scenario.caller
        run = ["run", "-", "--json", *([] if caller is None else [f"--caller={caller}"])]
        process = await asyncio.create_subprocess_exec(
            *self._installed.command(self._engine),
            *(run if case.alone else ["batch", "-"]),
            cwd=self._installed.workdir,
            env=self._installed.environment(variables),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            limit=_LONGEST_LINE,
            creationflags=_CREATION_FLAGS,
        )
        try:
            yield partial(self._ask_run if case.alone else self._ask_batch, process)
            if not case.alone:
                await _finish_batch(process)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _ask_batch(
        self, process: Process, case: Case, take: Take, cancel: asyncio.Event
    ) -> Answer:
        assert process.stdin and process.stdout
        line = {"input": case.scenario.input}
        if case.scenario.caller is not None:
            line["caller"] = case.scenario.caller
        process.stdin.write(json.dumps(line).encode() + b"\n")
        printed = await process.stdout.readline()
        if not printed:
            raise RouteError(f"`batch` exited with {await process.wait()} and gave no result.")
        return _read_result(printed)

    async def _ask_run(
        self, process: Process, case: Case, take: Take, cancel: asyncio.Event
    ) -> Answer:
        value = case.scenario.input
        text = value if self._spec["input_kind"] == "text" else json.dumps(value)
        interrupter = asyncio.create_task(_interrupt(process, cancel))
        try:
            printed, _ = await process.communicate(text.encode())
        finally:
            interrupter.cancel()
        if not printed:
            raise RouteError(f"`run` exited with {process.returncode} and gave no result.")
        answer = _read_result(printed)
        stop_reason = str((answer.result or {}).get("stop_reason"))
        expected = _EXIT_CODES.get(stop_reason, 1)
        if process.returncode != expected:
            raise RouteError(
                f"`run` exited with {process.returncode}, but {stop_reason} means {expected}."
            )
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
