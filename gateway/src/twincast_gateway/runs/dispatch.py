"""Gets a queued run carried out. Without Temporal, the process that accepted it does that."""

from __future__ import annotations

import asyncio
import itertools
from typing import Protocol

from .. import logs
from ..refusal import Refusal
from ..runners.process import RunnerError
from ..store.records import Run
from .executor import Executor

_LONGEST_PAUSE = 30


class Dispatcher(Protocol):
    """Hands queued runs to whatever carries them out."""

    async def dispatch(self, run: Run) -> None:
        """Starts the run's leg, once however often it is asked. A failure leaves it queued."""

    async def drain(self, seconds: float) -> None:
        """Gives this process's runs that long to end, and puts the rest back as queued."""


class InProcessDispatcher:
    """Carries out each run as a task of this process, and retries one that breaks off."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._tasks: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._is_draining = False

    async def dispatch(self, run: Run) -> None:
        key = (run.id, run.leg)
        if not self._is_draining and key not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._execute_with_retries(run))
            self._tasks[key].add_done_callback(lambda _: self._tasks.pop(key))

    async def drain(self, seconds: float) -> None:
        self._is_draining = True
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks.values(), timeout=seconds)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)

    async def _execute_with_retries(self, run: Run) -> None:
        for failures in itertools.count():
            try:
                await self._executor.execute(run.id, run.leg, again=failures > 0)
                return
            except RunnerError:
                # A new runner is there at once, and the count of crashes bounds the retries.
                logs.warn("run_interrupted", run_id=run.id)
                continue
            except Refusal:
                logs.warn("run_interrupted", run_id=run.id)
            except Exception:
                logs.exception("run_crashed", run_id=run.id)
            await asyncio.sleep(min(2**failures, _LONGEST_PAUSE))
