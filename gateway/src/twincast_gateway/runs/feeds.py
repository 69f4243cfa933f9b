"""Passes a run's events to its followers: from memory if it runs here, else from the database."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from ..outcome import RunEvent
from ..runners.draft import Draft, deltas_of
from ..store import content
from ..store.database import Database
from ..store.records import Run

Follower: TypeAlias = Callable[[RunEvent], object]

_RUNS_A_QUERY = 500


class Feed:
    """The events of one leg of one run, and those who follow them.

    A follower's deltas since their last reset always add up to `draft`.
    """

    def __init__(self) -> None:
        self.events: list[Any] = []
        self.draft = Draft()
        self.settled: asyncio.Future[Run] = asyncio.get_running_loop().create_future()
        self.followers: list[Follower] = []
        self.attempt = 0
        self.cursor = 0
        self.users = 0
        self.producers = 0

    def add_events(self, attempt: int, position: int, events: Sequence[Any]) -> None:
        """Passes on the events that are new. `position` is the first one's index in its attempt."""
        if not self._turn_to(attempt) or position > len(self.events):
            return
        for event in events[len(self.events) - position :]:
            self.events.append(event)
            self._tell(event)

    def add_text(self, attempt: int, resets: int, position: int, text: str) -> None:
        """Passes on what is new of the text that the attempt wrote after that many resets."""
        if not self._turn_to(attempt) or resets < self.draft.resets:
            return
        if resets > self.draft.resets:
            self._withdraw_text(resets)
        if position <= self.draft.length:
            self._extend_text(text[self.draft.length - position :])

    def settle(self, run: Run) -> None:
        if self.settled.done():
            return
        events = run.outcome.events() if run.outcome else []
        text = "".join(event["text"] for event in events if event["type"] == "text_delta")
        self.add_events(run.attempt, 0, [each for each in events if each["type"] != "text_delta"])
        if not text.startswith(self.draft.text()):
            self._withdraw_text(self.draft.resets)
        self._extend_text(text[self.draft.length :])
        self.settled.set_result(run)

    def _turn_to(self, attempt: int) -> bool:
        """Whether the attempt's news counts. A later attempt voids all that an earlier one told."""
        if self.settled.done():
            return False
        if attempt > self.attempt:
            self.attempt, self.events = attempt, []
            self._withdraw_text(0)
        return attempt == self.attempt

    def _extend_text(self, text: str) -> None:
        self.draft.add(text)
        for event in deltas_of(text):
            self._tell(event)

    def _withdraw_text(self, resets: int) -> None:
        if self.draft.length:
            self._tell({"type": "text_reset"})
        self.draft = Draft(resets)

    def _tell(self, event: RunEvent) -> None:
        for follower in self.followers:
            # The queue of a slow follower joins deltas in place.
            follower(event.copy())


class Feeds:
    """The feeds that this process is following or producing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._open: dict[tuple[str, int], Feed] = {}

    @contextmanager
    def following(self, run: Run, follower: Follower) -> Iterator[Feed]:
        with self._using(run) as feed:
            for event in (*feed.events, *feed.draft.events()):
                follower(event)
            feed.followers.append(follower)
            try:
                yield feed
            finally:
                feed.followers.remove(follower)

    @contextmanager
    def producing(self, run: Run) -> Iterator[Feed]:
        with self._using(run) as feed:
            feed.producers += 1
            try:
                yield feed
            finally:
                feed.producers -= 1

    async def poll(self) -> None:
        """Updates the feeds of runs that are carried out elsewhere, with shared queries."""
        remote = [(key, feed) for key, feed in self._open.items() if not feed.producers]
        for start in range(0, len(remote), _RUNS_A_QUERY):
            await self._poll(dict(remote[start : start + _RUNS_A_QUERY]))

    async def _poll(self, feeds: dict[tuple[str, int], Feed]) -> None:
        cursors = {run_id: feed.cursor for (run_id, _), feed in feeds.items()}
        found, batches = await self._database.read(content.read_new_events, cursors)
        runs = {run.id: run for run in found}
        for (run_id, leg), feed in feeds.items():
            for feed.cursor, kind, batch in batches.get(run_id, []):
                if kind == "text":
                    feed.add_text(*batch)
                else:
                    feed.add_events(*batch)
            run = runs.get(run_id)
            if run is not None and (run.is_settled or run.leg != leg):
                feed.settle(run)

    @contextmanager
    def _using(self, run: Run) -> Iterator[Feed]:
        key = (run.id, run.leg)
        feed = self._open.get(key) or self._open.setdefault(key, Feed())
        feed.users += 1
        try:
            yield feed
        finally:
            feed.users -= 1
            if not feed.users:
                del self._open[key]
