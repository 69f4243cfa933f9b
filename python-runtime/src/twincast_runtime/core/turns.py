"""Lets branches that share a budget spend the last of it one after another.

A branch runs freely within an equal share. One that needs more waits until all the others have
ended or wait too. The first that waits then leads: it runs to its end, and knows what the others
have spent. So the branches keep to one budget, and timing decides nothing.
"""

from __future__ import annotations

import asyncio

from .endings import Stop
from .ledger import Spent


class Turns:
    """The turns of one fork's branches, which are known by their index."""

    def __init__(self, branches: int) -> None:
        self.branches = branches
        self.leader: int | None = None
        self._resting: dict[int, Spent] = {}
        self._waiting: dict[int, asyncio.Event] = {}
        self._stops: dict[int, Stop] = {}

    async def wait(self, index: int, spent: Spent) -> Stop | None:
        """Waits to lead. Gives the stop of another branch that has ended the workflow meanwhile."""
        self._waiting[index] = turn = asyncio.Event()
        self._rest(index, spent)
        await turn.wait()
        return self._stops[min(self._stops)] if self._stops else None

    def leave(self, index: int, spent: Spent, stop: Stop | None) -> None:
        if stop is not None:
            self._stops[index] = stop
        self._rest(index, spent)

    def spent_by_others(self) -> list[Spent]:
        """For the leader: what each other branch has spent, in the order of the fork."""
        return [self._resting[index] for index in sorted(self._resting)]

    def _rest(self, index: int, spent: Spent) -> None:
        self._resting[index] = spent
        if self._waiting and len(self._resting) == self.branches:
            self.leader = min(self._waiting)
            del self._resting[self.leader]
            self._waiting.pop(self.leader).set()
