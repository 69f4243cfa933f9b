"""Python alone needs this: a plain function that blocks must not hold up the event loop."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextvars
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def in_own_thread(work: Callable[[], T], *, daemon: bool = False) -> asyncio.Future[T]:
    """Calls a function that may block for any time, and holds up nothing else meanwhile.

    The loop's own executor has few threads, and name look-ups need them. A `daemon` does not
    keep the process from ending, but Python aborts at exit if one is still inside `input()`.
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

    threading.Thread(target=contextvars.copy_context().run, args=[call], daemon=daemon).start()
    return asyncio.wrap_future(outcome)
