"""Does a run's work in short turns, so that it holds up no other run and can be stopped."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable

from ..protocol.effects import Deadline, Fault, fault
from ..values.work import Value, Work

# In seconds: what a run may compute after an effect before it must queue, and then in each turn.
_FIRST_TURN = 0.005
_TURN = 0.00025
# If the event loop took longer than this to go round, it has other things to do, and gets a rest.
_BUSY = 0.00005
_REST = 0.001
# Work is stopped only this long after a deadline or a cancel. So work of an ordinary size ends, and
# both engines stop at the same effect whatever their speed.
_GRACE = 0.25


class _Queue(threading.local):
    """An event loop's runs queue for their turns, so many cost the others as much as one."""

    loop: asyncio.AbstractEventLoop | None = None
    lock: asyncio.Lock


_queue = _Queue()


class Pacer:
    """Paces one run. `elapsed` is the clock of its deadlines."""

    def __init__(self, elapsed: Callable[[], float], cancel: asyncio.Event) -> None:
        self._elapsed = elapsed
        self._cancel = cancel
        self._cancelled_at: float | None = None
        self._allowance = _FIRST_TURN

    async def compute(self, work: Work[None], deadline: Deadline | None) -> Fault | None:
        """Does the work, or gives the fault that stopped it. It can then be carried on."""
        while True:
            if self._allowance <= 0:
                await _wait_for_turn()
                self._allowance = _TURN
                if interruption := self._interruption(deadline):
                    return interruption
            if self._advance(work):
                return None

    def note_rest(self) -> None:
        """Tells that the run has waited for something outside."""
        self._allowance = _FIRST_TURN

    def _advance(self, work: Work[None]) -> bool:
        """Works until the allowance is used up, and tells whether the work is done."""
        until = time.perf_counter() + self._allowance
        is_done = not any(time.perf_counter() >= until for _ in work)
        self._allowance = until - time.perf_counter()
        return is_done

    def _interruption(self, deadline: Deadline | None) -> Fault | None:
        if self._cancelled_at is None and self._cancel.is_set():
            self._cancelled_at = time.perf_counter()
        if self._cancelled_at is not None and time.perf_counter() > self._cancelled_at + _GRACE:
            return fault("cancelled")
        if deadline is not None and self._elapsed() > deadline.at + _GRACE:
            return fault("deadline", seconds=deadline.seconds, depth=deadline.depth)
        return None


async def in_turns(work: Work[Value]) -> Value:
    """Does work that is part of an effect. Cancelling the effect drops it."""
    until = time.perf_counter() + _FIRST_TURN
    while True:
        try:
            next(work)
        except StopIteration as finished:
            value: Value = finished.value
            return value
        if time.perf_counter() >= until:
            await _wait_for_turn()
            until = time.perf_counter() + _TURN


async def _wait_for_turn() -> None:
    if _queue.loop is not (loop := asyncio.get_running_loop()):
        _queue.loop, _queue.lock = loop, asyncio.Lock()
    async with _queue.lock:
        # The first round ends the turn before this one, and the second shows what else there is.
        await asyncio.sleep(0)
        started = time.perf_counter()
        await asyncio.sleep(0)
        if time.perf_counter() - started > _BUSY:
            await asyncio.sleep(_REST)
