"""Python alone needs this: connections belong to one event loop, and callers may have none."""

from __future__ import annotations

import asyncio
import atexit
import concurrent.futures
import contextlib
import contextvars
import functools
import os
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from .connections import Connections

T = TypeVar("T")


class ConnectionsByLoop:
    """Keeps connections for each event loop, and closes them when it ends.

    `asyncio.run` cancels the tasks that are left, so a waiting task does the closing.
    """

    def __init__(self, connect: Callable[[], Connections]) -> None:
        self._connect = connect
        self._open: dict[asyncio.AbstractEventLoop, tuple[Connections, asyncio.Task[None]]] = {}

    async def current(self) -> Connections:
        loop = asyncio.get_running_loop()
        if loop not in self._open:
            connections = self._connect()
            self._open[loop] = (connections, loop.create_task(self._keep(loop, connections)))
            # A task that is cancelled before it starts never reaches its `finally`.
            await asyncio.sleep(0)
        return self._open[loop][0]

    async def close_current(self) -> None:
        kept = self._open.get(asyncio.get_running_loop())
        if kept:
            kept[1].cancel()
            await asyncio.wait([kept[1]])

    async def _keep(self, loop: asyncio.AbstractEventLoop, connections: Connections) -> None:
        try:
            await loop.create_future()
        finally:
            del self._open[loop]
            await connections.close()


async def in_own_thread(work: Callable[[], T]) -> T:
    """Calls a function that may block for any time, and holds up nothing else meanwhile.

    The loop's own executor has few threads, and name look-ups need them.
    """
    outcome: concurrent.futures.Future[T] = concurrent.futures.Future()
    outcome.set_running_or_notify_cancel()

    def call() -> None:
        try:
            outcome.set_result(work())
        except StopIteration as error:
            # An asyncio future refuses this one, and would never finish.
            outcome.set_exception(RuntimeError(repr(error)))
        except BaseException as error:
            outcome.set_exception(error)

    # Not a daemon: Python aborts at exit if one is still inside `input()`.
    threading.Thread(target=contextvars.copy_context().run, args=[call], daemon=False).start()
    return await asyncio.wrap_future(outcome)


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs on one long-lived loop, so it reuses connections and works under a notebook's loop."""
    with _starting:
        loop = _background_loop(os.getpid())
    future = asyncio.run_coroutine_threadsafe(coroutine, loop)
    try:
        return future.result()
    finally:
        future.cancel()


_starting = threading.Lock()


@functools.cache
def _background_loop(process: int) -> asyncio.AbstractEventLoop:
    """Keyed by process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="twincast", daemon=True).start()
    atexit.register(_cancel_at_exit, loop, process)
    return loop


def _cancel_at_exit(loop: asyncio.AbstractEventLoop, process: int) -> None:
    if process == os.getpid():
        with contextlib.suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(_cancel_tasks(), loop).result(timeout=5)


async def _cancel_tasks() -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
