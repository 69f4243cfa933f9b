"""Lets runs that need the same of the database at about the same time share a transaction.

Most of a small transaction's cost is the way to a thread, the round trips and the commit. A batch
pays for those once. Nobody is answered before the batch is committed.
"""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from ..background import Background

_MOST_ITEMS = 64
_SECONDS_FOR_EACH_RUN = 0.0002
_LONGEST_PAUSE = 0.04


class SplitBatch(Exception):
    """Nothing of the batch was committed, and each of its items must be tried by itself."""


class _Waiting(NamedTuple):
    item: object
    result: asyncio.Future[Any]


class Batches:
    """The items that wait for one kind of work. `perform` gives a result for each of a batch.

    An item that finds no batch under way starts one at once. If others came with it or meanwhile, a
    pause follows in which the next batch can fill. It grows with the number of runs that the
    process is carrying out, `count_runs()`, so a few quick runs do not slow each other down.
    """

    def __init__(
        self,
        perform: Callable[[list[Any]], Awaitable[Sequence[object]]],
        count_runs: Callable[[], int],
    ) -> None:
        self._perform = perform
        self._count_runs = count_runs
        self._waiting: list[_Waiting] = []
        self._is_working = False
        self._tasks = Background()

    def add(self, item: object) -> asyncio.Future[Any]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(item, result))
        if not self._is_working:
            self._is_working = True
            self._tasks.start(self._work())
        return result

    async def _work(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:_MOST_ITEMS], self._waiting[_MOST_ITEMS:]
                # An item that waits for a lock must not hold up the batches after its own.
                await asyncio.wait([self._tasks.start(self._answer(batch))], timeout=_LONGEST_PAUSE)
                if len(batch) + len(self._waiting) > 1 and len(self._waiting) < _MOST_ITEMS:
                    seconds = self._count_runs() * _SECONDS_FOR_EACH_RUN
                    await asyncio.sleep(min(seconds, _LONGEST_PAUSE))
        finally:
            self._is_working = False

    async def _answer(self, batch: list[_Waiting]) -> None:
        batch = [each for each in batch if not each.result.cancelled()]
        try:
            results = await self._perform([each.item for each in batch]) if batch else []
        except SplitBatch:
            for each in batch:
                self._tasks.start(self._answer([each]))
        except Exception as error:
            for each in batch:
                if not each.result.cancelled():
                    each.result.set_exception(error)
        else:
            for each, result in zip(batch, results, strict=True):
                if not each.result.cancelled():
                    each.result.set_result(result)
