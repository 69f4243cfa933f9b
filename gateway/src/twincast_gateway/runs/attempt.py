"""One attempt at a run, on the gateway's side: it stores what the runner reports."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Callable
from typing import Any

from twincast_runtime.host.http_server import SMALL_BODY_BYTES
from twincast_runtime.host.storage import Conversation, Turn

from ..access.holdings import Hold
from ..outcome import Outcome, RunEvent
from ..refusal import Refusal
from ..runners import engine
from ..runners.draft import Draft
from ..runners.process import Runner
from ..store import content, conversations
from ..store.database import BULKY_BYTES, Database
from ..store.records import Run
from .catalog import SpecSource
from .feeds import Feed
from .news import News, Published, news_since


class Attempt(SpecSource):
    """The host of a runner's `carry_out`, which calls `note`, `append`, `recall` and `remember`."""

    def __init__(self, database: Database, run: Run, feed: Feed, hold: Hold) -> None:
        super().__init__(database, run.workflow, run.version)
        self.run = run
        self.is_superseded = False
        self.published = Published()
        self._feed = feed
        self._hold = hold
        self._events: list[RunEvent] = []
        self._draft = Draft()
        self._appends: set[asyncio.Future[None]] = set()
        self._is_cancelled = run.cancelled_at is not None
        self._send_cancel: Callable[[dict[str, str] | None], None] | None = None
        self.note([{"type": "attempt", "attempt": run.attempt}])

    async def carry_out(
        self, runner: Runner, setup: engine.Setup, journal: list[str]
    ) -> tuple[dict[str, Any], Outcome]:
        """Returns the summary and the outcome. The journal's lines move to the runner."""
        self._hold.add(sum(map(sys.getsizeof, journal)))
        await runner.start()
        arguments = (setup, self.run.id, self.run.attempt, journal)
        with runner.doing(engine.carry_out, arguments, self) as (number, ending):
            journal.clear()
            self._send_cancel = lambda error: runner.send("cancel", number, error)
            if self._is_cancelled:
                self._send_cancel(None)
            summary, outcome = await ending
        self._hold.add(outcome.size)
        return summary, outcome

    def cancel(self, error: dict[str, str] | None = None) -> None:
        """Stops the run in order. It ends with that error, if one is given."""
        if not self._is_cancelled and self._send_cancel is not None:
            self._send_cancel(error)
        self._is_cancelled = True

    def note(self, events: list[RunEvent]) -> None:
        attempt, draft = self.run.attempt, self._draft
        for event in events:
            if event["type"] == "text_delta":
                self._feed.add_text(attempt, draft.resets, draft.length, event["text"])
                draft.add(event["text"])
            elif event["type"] == "text_reset":
                draft.reset()
                self._feed.add_text(attempt, draft.resets, 0, "")
            else:
                self._feed.add_events(attempt, len(self._events), [event])
                self._events.append(event)

    def unpublished(self) -> News | None:
        return news_since(self.published, self.run, self._events, self._draft)

    async def append(self, line: str, durable: bool) -> bool:
        self._count(sys.getsizeof(line))
        ended = asyncio.get_running_loop().create_future()
        self._appends.add(ended)
        try:
            if self._hold.size > BULKY_BYTES and not self.run.is_bulky:
                await self._database.call(content.mark_bulky, self.run.id)
                self.run = self.run._replace(is_bulky=True)
            stored = await self._database.call_together(
                content.append,
                content.Addition(self.run, "journal", line),
                is_bulky=len(line) > BULKY_BYTES,
                is_durable=durable,
            )
        except Refusal:
            return False
        finally:
            self._appends.remove(ended)
            ended.set_result(None)
        self.is_superseded |= not stored
        return stored

    async def finish_appending(self) -> None:
        """Waits for the lines that are in a batch, which a released run could no longer store."""
        if self._appends:
            await asyncio.wait(self._appends)

    async def recall(self, conversation: Conversation, count: int) -> list[Turn] | None:
        try:
            return await self._database.read(conversations.recall, conversation, count)
        except Refusal:
            return None

    async def remember(self, conversation: Conversation, turn: Turn) -> bool | None:
        try:
            await self._database.call(conversations.remember, conversation, self.run.id, turn)
        except Refusal:
            return None
        return True

    def _count(self, size: int) -> None:
        """A line is always stored, since it may be a write's reply. Then the run may have to stop.

        A small run goes on, as it is not what has filled its caller's memory.
        """
        try:
            self._hold.take(size)
        except Refusal as refused:
            self._hold.add(size)
            if self._hold.size > SMALL_BODY_BYTES:
                self.cancel({"code": refused.code, "message": f"The run was stopped. {refused}"})
