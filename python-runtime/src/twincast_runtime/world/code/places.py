"""Decides when a call of code may start.

A run has no more calls going than there are cores, since more would only cost memory. All runs
together have as many places, which keeps the threads of a burst few.
A call that takes long gives up that shared place and goes on, so that it holds up no other run.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from weakref import WeakKeyDictionary

_WIDTH = min(os.cpu_count() or 1, 8)
_LONG_SECONDS = 0.1


class Places:
    def __init__(self) -> None:
        self._shared = asyncio.Semaphore(_WIDTH)
        self._by_run: WeakKeyDictionary[object, asyncio.Semaphore] = WeakKeyDictionary()

    @asynccontextmanager
    async def hold(self, run: object) -> AsyncIterator[None]:
        async with self._by_run.setdefault(run, asyncio.Semaphore(_WIDTH)):
            await self._shared.acquire()
            with ExitStack() as shared:
                shared.callback(self._shared.release)
                timer = asyncio.get_running_loop().call_later(_LONG_SECONDS, shared.close)
                shared.callback(timer.cancel)
                yield
