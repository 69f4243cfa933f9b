"""Gives each caller a runner, and one of their own while there are enough."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, ParamSpec, TypeVar

from ..refusal import Refusal
from .process import Runner, RunnerError

P = ParamSpec("P")
T = TypeVar("T")

SMALL_TEXT = 8 * 1024
"""Up to this length, a text takes too little time to be worth the way to a runner."""


class Runners:
    """A process's runners. All of a caller's work goes to the same one while any is under way."""

    def __init__(self, count: int) -> None:
        self._callers: dict[Runner, Counter[str]] = {Runner(): Counter() for _ in range(count)}
        self._last_caller: dict[Runner, str] = {}
        self._lone: set[Runner] = set()

    async def start(self) -> None:
        for runner in self._callers:
            await runner.start()

    @contextmanager
    def of(self, caller: str) -> Iterator[Runner]:
        runner = min(self._callers, key=lambda each: self._unsuitability(each, caller))
        callers = self._callers[runner]
        callers[caller] += 1
        self._last_caller[runner] = caller
        try:
            yield runner
        finally:
            callers[caller] -= 1
            if not callers[caller]:
                del callers[caller]

    @asynccontextmanager
    async def lone(self) -> AsyncIterator[Runner]:
        """A runner for one job."""
        runner = Runner()
        self._lone.add(runner)
        try:
            yield runner
        finally:
            self._lone.remove(runner)
            await runner.close()

    async def do(
        self, caller: str, function: Callable[..., Any], *arguments: object, host: Any = None
    ) -> Any:
        """Does a job for a request, which is refused if the runner dies meanwhile."""
        try:
            with self.of(caller) as runner:
                return await runner.do(function, *arguments, host=host)
        except RunnerError:
            message = "The process that worked on your request broke off. Try again shortly."
            raise Refusal("unavailable", message, 1) from None

    async def compute(
        self, caller: str, size: int, function: Callable[P, T], *arguments: P.args, **_: P.kwargs
    ) -> T:
        """Calls a function whose time grows with `size`, in a runner unless that is small."""
        plain: Callable[..., T] = function
        if size <= SMALL_TEXT:
            return plain(*arguments)
        result: T = await self.do(caller, plain, *arguments)
        return result

    async def check(self) -> None:
        for runner in (*self._callers, *self._lone):
            runner.check()

    async def close(self) -> None:
        await asyncio.gather(*(runner.close() for runner in self._callers))

    def _unsuitability(self, runner: Runner, caller: str) -> tuple[bool, bool, int, bool, bool]:
        """The caller's last runner comes before other idle ones, since its connections are open."""
        callers = self._callers[runner]
        return (
            caller not in callers,
            runner.is_strained and (bool(callers) or self._last_caller.get(runner) != caller),
            len(callers),
            not runner.is_started,
            self._last_caller.get(runner) != caller,
        )
