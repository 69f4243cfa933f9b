"""What an attempt has to tell followers in other processes, as rows of the database."""

from __future__ import annotations

import json
from typing import NamedTuple

from sqlalchemy import Connection

from ..outcome import RunEvent
from ..runners.draft import Draft
from ..store import content
from ..store.records import Run

_MOST_TEXT_ROWS = 32


class Published(NamedTuple):
    """How many events the database has, and how much of which text in how many rows."""

    events: int = 0
    resets: int = 0
    characters: int = 0
    text_rows: int = 0


class News(NamedTuple):
    """The rows that bring the database up to `published`. Storing them twice does no harm."""

    published: Published
    events: str | None
    text: str | None

    def store(self, connection: Connection, run: Run) -> None:
        if self.events is not None:
            content.append(connection, run, "events", self.events)
        if self.text is not None:
            content.append_text(connection, run, self.text, is_whole=self.published.text_rows == 1)


def news_since(before: Published, run: Run, events: list[RunEvent], draft: Draft) -> News | None:
    """A text that was withdrawn, or has come to many rows, is replaced by one row."""
    now = Published(len(events), draft.resets, draft.length, before.text_rows)
    if now == before:
        return None
    events_row = text_row = None
    if now.events > before.events:
        events_row = json.dumps([run.attempt, before.events, events[before.events :]])
    if (now.resets, now.characters) != (before.resets, before.characters):
        goes_on = now.resets == before.resets and before.text_rows < _MOST_TEXT_ROWS
        start, rows = (before.characters, before.text_rows) if goes_on else (0, 0)
        text_row = json.dumps([run.attempt, now.resets, start, draft.text()[start:]])
        now = now._replace(text_rows=rows + 1)
    return News(now, events_row, text_row)
