"""What a caller can do with their conversations: list, read and delete them.

A conversation's name is a digest that covers its caller, so no address leads to another's.
"""

from __future__ import annotations

from typing import NamedTuple

from twincast_runtime.host.storage import Conversation

from ..access.caller import Caller
from ..store import conversations, exchanges, transitions
from ..store.database import Database
from ..store.exchanges import Exchange, Listed
from ..store.records import Run
from .executor import report


class Thread(NamedTuple):
    """A caller's conversation, or else a `lone` run that is in none.

    One that began in another client has no `session` that is known here, and cannot be continued.
    """

    workflow: str
    name: str | None
    session: str | None = None
    lone: Run | None = None


class Conversations:
    """A `Thread` comes only from `at` or `of`, so holding one is the proof of ownership."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def at(self, caller: Caller, workflow: str, session: str) -> Thread:
        caller.check_grant(workflow)
        name = conversations.name_of(Conversation(workflow, caller.name, session))
        return Thread(workflow, name, session)

    async def of(self, run: Run) -> Thread:
        place = await self._database.read(exchanges.place_of, run.id)
        return Thread(run.workflow, *place) if place else Thread(run.workflow, None, lone=run)

    async def recent(self, caller: Caller, limit: int, before: float | None) -> list[Listed]:
        return await self._database.read(
            exchanges.list_conversations, caller.name, list(caller.workflows), limit, before
        )

    async def runs(self, thread: Thread, limit: int) -> list[tuple[Run, str | None]]:
        """The latest runs, the newest first, each with the key of its message."""
        if thread.name is None:
            return [(thread.lone, None)] if thread.lone else []
        return await self._database.read(exchanges.runs_in, thread.name, limit)

    async def exchange(self, run: Run) -> Exchange | None:
        return await self._database.read(exchanges.read, run)

    async def previews(self, runs: list[Run]) -> dict[str, str]:
        return await self._database.read(exchanges.previews, [run.id for run in runs])

    async def delete(self, caller: Caller, thread: Thread) -> None:
        """Erases all content but what the operator keeps. The runs' records stay."""
        for run in await self._database.call_durably(
            transitions.forget_conversation, caller.name, thread.name, thread.lone
        ):
            report(run)
