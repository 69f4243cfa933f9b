"""An interpreter that is loaded. Each call starts from its first state, on a thread of its own."""

from __future__ import annotations

import asyncio
import atexit
import contextvars
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from .clock import within_share
from .files import read_digest
from .replies import Call, Outcome

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from .native import Program

Value = TypeVar("Value")

# Far more than the interpreter's stack of 1 MiB in its own memory can lead to.
_STACK_BYTES = 64 * 1024 * 1024
_STOP_AGAIN_SECONDS = 0.01

_machines: dict[str, Future[Machine]] = {}
_starting = threading.RLock()


class Machine:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._running: dict[Future[Outcome], threading.Event] = {}
        # The program is closed at exit, and a call that was still in it would crash the process.
        atexit.register(self._stop_all)

    async def run(self, call: Call) -> Outcome:
        """Cancelling this stops the call. So does its time limit, with `TimeoutError`."""
        stopped = threading.Event()
        outcome = _in_thread(lambda: self._program.run(call, stopped), daemon=True)
        self._running[outcome] = stopped
        outcome.add_done_callback(self._running.pop)
        try:
            return await within_share(call.seconds, asyncio.wrap_future(outcome))
        except (asyncio.CancelledError, TimeoutError):
            _in_thread(lambda: self._stop(outcome, stopped), daemon=False)
            raise

    def _stop_all(self) -> None:
        for outcome, stopped in self._running.copy().items():
            self._stop(outcome, stopped)

    def _stop(self, outcome: Future[Outcome], stopped: threading.Event) -> None:
        """A call misses an interrupt that comes while it is looking at an earlier one."""
        stopped.set()
        has_ended = threading.Event()
        outcome.add_done_callback(lambda _: has_ended.set())
        self._program.interrupt()
        while not has_ended.wait(_STOP_AGAIN_SECONDS):
            self._program.interrupt()


def load_machine(folder: Traversable, environ: Mapping[str, str]) -> Future[Machine]:
    """Loads the interpreter in a folder, once for the process. After a failure it tries again."""

    def load() -> Machine:
        from .native import Program

        return Machine(Program(folder, environ, _STACK_BYTES * 3 // 4))

    digest = read_digest(folder)
    with _starting:
        known = _machines.get(digest)
        if known is None or (known.done() and known.exception()):
            # Not a daemon: a command with a short deadline would never keep what it compiled.
            _machines[digest] = _in_thread(load, daemon=False)
        return _machines[digest]


def _in_thread(work: Callable[[], Value], *, daemon: bool) -> Future[Value]:
    outcome: Future[Value] = Future()
    outcome.set_running_or_notify_cancel()

    def settle() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[settle], daemon=daemon)
    # The size can only be set for the whole process.
    with _starting:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    return outcome
