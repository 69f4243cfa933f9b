"""Python alone needs this: connections belong to one event loop, and callers may have none."""

from __future__ import annotations

import asyncio
import atexit
import concurrent.futures
import contextlib
import functools
import os
import sys
import threading
import weakref
from collections.abc import Callable, Coroutine, Generator, Iterator
from typing import Any, TypeAlias, TypeVar

from ..errors import UsageError
from .connections import Connections

T = TypeVar("T")

_Open: TypeAlias = dict[asyncio.AbstractEventLoop, tuple[Connections, asyncio.Task[None]]]

_KEEPER = "twincast-connections"
_SECONDS_TO_CLOSE = 5
_SECONDS_UNTIL_STUCK = 2


class ConnectionsByLoop:
    """Keeps connections for each event loop, and closes them when it ends.

    `asyncio.run` cancels the tasks that are left, so a waiting task does the closing. A loop that
    is closed by hand is made to do the same. So is that task when its pipeline is dropped.
    """

    def __init__(self, connect: Callable[[], Connections]) -> None:
        self._connect = connect
        self._open: _Open = {}
        weakref.finalize(self, _cancel_keepers, self._open).atexit = False

    async def current(self) -> Connections:
        loop = asyncio.get_running_loop()
        if loop not in self._open:
            connections = self._connect()
            keeper = loop.create_task(_keep(self._open, loop, connections), name=_KEEPER)
            self._open[loop] = (connections, keeper)
            _CancellingClose.install(loop)
            # A task that is cancelled before it starts never reaches its `finally`.
            await asyncio.sleep(0)
        return self._open[loop][0]

    async def close_current(self) -> None:
        kept = self._open.get(asyncio.get_running_loop())
        if kept:
            kept[1].cancel()
            await asyncio.wait([kept[1]])


async def _keep(kept: _Open, loop: asyncio.AbstractEventLoop, connections: Connections) -> None:
    try:
        await loop.create_future()
    finally:
        del kept[loop]
        await connections.close()


def _cancel_keepers(kept: _Open) -> None:
    for loop, (_, keeper) in list(kept.items()):
        # A loop that was closed with its task still waiting takes no more calls.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(keeper.cancel)


class _CancellingClose:
    """Stands in for a loop's `close`, which asyncio announces to nobody.

    Once a loop is closed, nothing that was opened on it can be. So if connections are still kept,
    the loop's tasks are cancelled first, as by `asyncio.run`. All of them are, because a run that
    was abandoned must not go on while the loop turns once more.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._close = loop.close

    @classmethod
    def install(cls, loop: asyncio.AbstractEventLoop) -> None:
        # A loop that is written in C may take no attribute.
        with contextlib.suppress(AttributeError):
            if not isinstance(loop.close, cls):
                loop.close = cls(loop)  # type: ignore[method-assign]

    def __call__(self) -> None:
        loop = self._loop
        tasks = asyncio.all_tasks(loop)
        is_keeping = any(task.get_name() == _KEEPER for task in tasks)
        if is_keeping and not loop.is_running() and not loop.is_closed():
            for task in tasks:
                task.cancel()
            if _current_loop() is None:
                self._finish(tasks)
            else:
                # A thread can run only one loop at a time.
                with concurrent.futures.ThreadPoolExecutor() as thread:
                    thread.submit(self._finish, tasks).result()
        self._close()

    def _finish(self, tasks: set[asyncio.Task[Any]]) -> None:
        # Uses up any `stop` that the loop's owner has left, which would cut the wait short.
        self._loop.stop()
        self._loop.run_forever()
        self._loop.run_until_complete(asyncio.wait(tasks, timeout=_SECONDS_TO_CLOSE))


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs on one long-lived loop, so it reuses connections and works under a notebook's loop."""
    with _free_loop() as loop:
        return _result_on(loop, coroutine)


def iterate_blocking(
    take: Callable[[], Coroutine[Any, Any, list[T]]], close: Callable[[], Coroutine[Any, Any, None]]
) -> Generator[T, None, None]:
    """Yields what `take` gives on that loop until it gives nothing, and then calls `close`."""
    with _free_loop() as loop:
        try:
            while items := _result_on(loop, take()):
                yield from items
        finally:
            # Garbage is collected at exit and on any thread, where the loop could not answer.
            if not sys.is_finalizing():
                closed = asyncio.run_coroutine_threadsafe(close(), loop)
                if _current_loop() is not loop:
                    concurrent.futures.wait([closed], _SECONDS_TO_CLOSE)


def close_blocking(close: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Calls `close` on the loop of `run_blocking`."""
    shared = _shared_loop()
    if _current_loop() is shared:
        raise UsageError("close() cannot be called from a run's callback. Call it after the run.")
    _result_on(shared, close())


def _free_loop() -> contextlib.AbstractContextManager[asyncio.AbstractEventLoop]:
    """A callback on the shared loop may be waiting for this very call, which then gets its own."""
    shared = _shared_loop()
    return contextlib.nullcontext(shared) if _is_free(shared) else _temporary_loop()


def _result_on(loop: asyncio.AbstractEventLoop, coroutine: Coroutine[Any, Any, T]) -> T:
    future = asyncio.run_coroutine_threadsafe(coroutine, loop)
    try:
        return future.result()
    finally:
        future.cancel()


def _current_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _is_free(loop: asyncio.AbstractEventLoop) -> bool:
    """A callback that waits for another thread shows only in that its loop does not answer."""
    if _current_loop() is loop:
        return False
    answered = threading.Event()
    loop.call_soon_threadsafe(answered.set)
    return answered.wait(_SECONDS_UNTIL_STUCK)


@contextlib.contextmanager
def _temporary_loop() -> Iterator[asyncio.AbstractEventLoop]:
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="twincast", daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        _end_tasks(loop)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def _shared_loop() -> asyncio.AbstractEventLoop:
    with _starting:
        return _background_loop(os.getpid())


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
        _end_tasks(loop)


def _end_tasks(loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.suppress(TimeoutError):
        asyncio.run_coroutine_threadsafe(_cancel_tasks(), loop).result(_SECONDS_TO_CLOSE)


async def _cancel_tasks() -> None:
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
