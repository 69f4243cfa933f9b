"""A runner from the outside: starting it, giving it jobs, and noticing that it died or hangs."""

from __future__ import annotations

import asyncio
import itertools
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from .. import logs
from ..background import Background
from ..refusal import Refusal
from .messages import LENGTH_BYTES, Kind, Outbox, messages_in
from .program import SECONDS_TO_EXIT, cpu_seconds

CHECK_SECONDS = 0.25

_SILENT_SECONDS = 60
_BUSY_SHARE = 0.5


class RunnerError(Exception):
    """The runner died during the job, or the job raised what it should not. It has been logged."""


class Runner:
    """One child process. It starts with its first job, and again with the first after its death."""

    def __init__(self) -> None:
        self.is_strained = False
        self._process: Process | None = None
        self._outbox: Outbox | None = None
        self._starting = asyncio.Lock()
        self._numbers = itertools.count()
        self._jobs: dict[int, tuple[asyncio.Future[Any], Any]] = {}
        self._tasks = Background()
        self._is_closing = False
        self._unanswered_checks = 0
        self._cpu_seconds = 0.0

    @property
    def is_started(self) -> bool:
        return self._process is not None

    async def start(self) -> None:
        async with self._starting:
            if self._process is not None:
                return
            try:
                # -P keeps the working folder's files from being imported.
                self._process = await asyncio.create_subprocess_exec(
                    sys.executable, "-P", "-m", str(__package__), stdin=PIPE, stdout=PIPE
                )
            except OSError as error:
                logs.warn("runner_unavailable", cause=error.strerror)
                message = "The gateway cannot start a runner. Try again shortly."
                raise Refusal("unavailable", message, 5) from None
            self._outbox = Outbox(partial(_write, self._process))
            logs.note("runner_started", pid=self._process.pid)
            self._tasks.start(self._listen(self._process))

    async def do(self, function: Callable[..., Any], *arguments: object, host: Any = None) -> Any:
        await self.start()
        with self.doing(function, arguments, host) as (_, outcome):
            return await outcome

    @contextmanager
    def doing(
        self, function: Callable[..., Any], arguments: tuple[object, ...], host: Any
    ) -> Iterator[tuple[int, asyncio.Future[Any]]]:
        """Gives a started runner a job, which is dropped if the block ends first.

        An asynchronous function gets a `Job` first, through which it calls the methods of `host`.
        """
        number, outcome = next(self._numbers), asyncio.get_running_loop().create_future()
        self._jobs[number] = outcome, host
        self.send("job", number, (function, arguments))
        if self._process is None:
            outcome.set_exception(RunnerError())
        try:
            yield number, outcome
        finally:
            if self._jobs.pop(number, None):
                self.send("drop", number, None)

    def send(self, kind: Kind, number: int, body: object) -> None:
        if self._outbox is not None:
            self._outbox.send((kind, number, body))

    def check(self) -> None:
        """Finds out how busy the runner is, and kills it once it has long been silent.

        Checks are counted and not seconds, so a machine that was suspended kills nothing.
        """
        if self._process is None or not (self._jobs or self.is_strained):
            return
        self._unanswered_checks += 1
        if self._unanswered_checks == 1:
            self._tasks.start(self._measure())
            return
        self.is_strained = True
        if self._unanswered_checks * CHECK_SECONDS > _SILENT_SECONDS:
            logs.warn("runner_silent", pid=self._process.pid)
            _kill(self._process)

    async def close(self) -> None:
        self._is_closing = True
        if (process := self._process) and process.stdin:
            process.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), SECONDS_TO_EXIT)
            _kill(process)
        await self._tasks.finish()

    async def _measure(self) -> None:
        before = self._cpu_seconds
        with suppress(RunnerError), self.doing(cpu_seconds, (), None) as (_, outcome):
            self._cpu_seconds = await outcome
        self.is_strained = self._cpu_seconds - before > _BUSY_SHARE * CHECK_SECONDS
        self._unanswered_checks = 0

    async def _listen(self, process: Process) -> None:
        assert process.stdout is not None
        try:
            while True:
                length = int.from_bytes(await process.stdout.readexactly(LENGTH_BYTES))
                self._receive_parcel(process, await process.stdout.readexactly(length))
        except asyncio.IncompleteReadError:
            pass
        finally:
            self._process = self._outbox = None
            jobs, self._jobs = self._jobs, {}
            for outcome, _ in jobs.values():
                if not outcome.done():
                    outcome.set_exception(RunnerError())
            # A signal would reap a dead process behind asyncio's back, so it gets a moment first.
            asyncio.get_running_loop().call_later(1, _kill, process)
        # A runner that has died is often closed before its exit code is known.
        is_expected = self._is_closing
        exit_code = await process.wait()
        if not is_expected:
            logs.warn("runner_died", pid=process.pid, exit_code=exit_code)

    def _receive_parcel(self, process: Process, parcel: bytes) -> None:
        for message in messages_in(parcel):
            self._receive(process, *message)

    def _receive(self, process: Process, kind: Kind, number: int, body: Any) -> None:
        if number not in self._jobs or self._jobs[number][0].done():
            return
        if kind == "tell":
            getattr(self._jobs[number][1], body[0])(*body[1])
        elif kind == "ask":
            self._tasks.start(self._answer(process, *self._jobs[number], *body))
        elif kind == "done":
            self._jobs.pop(number)[0].set_result(body)
        else:
            self._jobs.pop(number)[0].set_exception(body or RunnerError())

    async def _answer(
        self,
        process: Process,
        outcome: asyncio.Future[Any],
        host: Any,
        question: int,
        method: str,
        arguments: tuple[Any, ...],
    ) -> None:
        """If the method raises, the job ends with that exception."""
        try:
            answer = await getattr(host, method)(*arguments)
        except Exception as error:
            if not outcome.done():
                outcome.set_exception(error)
            return
        # A later process numbers its questions anew.
        if process is self._process:
            self.send("answer", question, answer)


def _write(process: Process, parcel: bytes) -> None:
    if process.stdin and not process.stdin.is_closing():
        process.stdin.write(parcel)


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
