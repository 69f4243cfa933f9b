"""Counts a call's time as its share of the processor, so that load cannot slow it into its limit.

Node cannot tell one thread's time, so the calls that are running divide the process's among them.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable
from typing import NamedTuple, TypeVar

Value = TypeVar("Value")

_TICK_SECONDS = 0.02

_running: set[object] = set()


async def within_share(seconds: float, work: Awaitable[Value]) -> Value:
    """Cancels `work` with `TimeoutError` when it has had `seconds` of the processor."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def charge(left: float, before: _Times) -> None:
        nonlocal timer
        now = _times()
        # The application's own threads are in the process's time too.
        left -= min(now.wall - before.wall, (now.processor - before.processor) / len(_running))
        if left > 0:
            timer = loop.call_later(_TICK_SECONDS, charge, left, now)
        else:
            limit.reschedule(0)

    async with asyncio.timeout(None) as limit:
        _running.add(limit)
        timer = loop.call_later(_TICK_SECONDS, charge, seconds, _times())
        try:
            return await work
        finally:
            timer.cancel()
            _running.remove(limit)


class _Times(NamedTuple):
    wall: float
    processor: float


def _times() -> _Times:
    return _Times(time.monotonic(), time.process_time())
