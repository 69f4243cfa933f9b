"""A runner from the inside: it does the jobs that arrive, until its gateway stops or dies."""

from __future__ import annotations

import asyncio
import gc
import inspect
import itertools
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar

from twincast_runtime.host import UsageError
from twincast_runtime.host.command import stop_on_signals

from .. import logs
from .messages import LENGTH_BYTES, Kind, Outbox, messages_in

T = TypeVar("T")

SECONDS_TO_EXIT = 5

_PR_SET_PDEATHSIG = 1


class Job:
    """An asynchronous job's way back to the object that the gateway gave it as its host."""

    def __init__(self, program: _Program, number: int) -> None:
        self.cancel = asyncio.Event()
        self.cancel_error: dict[str, str] | None = None
        self._program = program
        self._number = number

    async def ask(self, method: str, *arguments: object) -> Any:
        question = next(self._program.numbers)
        answer = self._program.answers[question] = asyncio.get_running_loop().create_future()
        self._program.send(("ask", self._number, (question, method, arguments)))
        try:
            return await answer
        finally:
            del self._program.answers[question]

    def tell(self, method: str, *arguments: object) -> None:
        self._program.send(("tell", self._number, (method, arguments)))

    async def compute(self, function: Callable[..., T], *arguments: object) -> T:
        """Calls a function that may take long on a thread, so that the runs go on meanwhile."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._program.thread, function, *arguments)


class _Program:
    def __init__(self, output: BinaryIO) -> None:
        self.numbers = itertools.count()
        self.answers: dict[int, asyncio.Future[Any]] = {}
        self.thread = ThreadPoolExecutor(1, "computing")
        self.send = Outbox(self._write).send
        self._output = output
        self._jobs: dict[int, tuple[Job, asyncio.Task[None]]] = {}

    def receive(self, parcel: bytes) -> None:
        for message in messages_in(parcel):
            self._act_on(*message)

    def _write(self, parcel: bytes) -> None:
        # The end of the input tells that the gateway has gone.
        with suppress(OSError):
            self._output.write(parcel)
            self._output.flush()

    def _act_on(self, kind: Kind, number: int, body: Any) -> None:
        if kind == "job":
            job = Job(self, number)
            task = asyncio.create_task(self._work(job, number, *body))
            task.add_done_callback(lambda _: self._jobs.pop(number))
            self._jobs[number] = job, task
        elif kind == "answer":
            if number in self.answers and not self.answers[number].done():
                self.answers[number].set_result(body)
        elif number in self._jobs:
            job, task = self._jobs[number]
            if kind == "drop":
                task.cancel()
            else:
                job.cancel_error = body
                job.cancel.set()

    async def _work(
        self, job: Job, number: int, function: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> None:
        try:
            if inspect.iscoroutinefunction(function):
                self.send(("done", number, await function(job, *arguments)))
            else:
                self.send(("done", number, await job.compute(function, *arguments)))
        except UsageError as error:
            self.send(("failed", number, error))
        except Exception:
            logs.exception("runner_failed")
            self.send(("failed", number, None))


async def cpu_seconds(job: Job) -> float:
    """A job that shows whether the event loop turns, and how busy the process is."""
    return time.process_time()


def tune_garbage_collector() -> None:
    """Makes collections rare. Each holds up every call, and mostly scans what is still alive."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 5)


def main() -> None:
    logs.write_as_json()
    _die_with_the_gateway()
    tune_garbage_collector()
    pipes = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # What a library prints must not be taken for a message, and no child may read one.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    asyncio.run(_serve(*pipes))
    # Python would wait for the threads, which have nothing more to do for anyone.
    os._exit(0)


def _die_with_the_gateway() -> None:
    """Has Linux kill this process then, even if it is too stuck to see its input end: prctl(2)."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))


async def _serve(input: BinaryIO, output: BinaryIO) -> None:
    loop, program, ended = asyncio.get_running_loop(), _Program(output), asyncio.Event()

    def read() -> None:
        try:
            while length := int.from_bytes(input.read(LENGTH_BYTES)):
                if len(data := input.read(length)) == length:
                    loop.call_soon_threadsafe(program.receive, data)
                del data
            loop.call_soon_threadsafe(ended.set)
            time.sleep(SECONDS_TO_EXIT)
        finally:
            # Neither a job that never yields nor a lack of memory may leave a deaf runner behind.
            os._exit(1)

    threading.Thread(target=read, daemon=True).start()
    # A terminal or a service manager signals every process. The gateway decides when runs stop.
    with stop_on_signals(asyncio.Event()):
        await ended.wait()
