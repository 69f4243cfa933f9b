"""What an attempt has to tell followers in other processes, as rows of the database."""

from __future__ import annotations

import json
from typing import NamedTuple

from ..outcome import RunEvent
from ..runners.draft import Draft
from ..store.content import Addition
from ..store.records import Run

_MOST_TEXT_ROWS = 32


class Published(NamedTuple):
    """How many events the database has, and how much of which text in how many rows."""

    events: int = 0
    resets: int = 0
    characters: int = 0
    text_rows: int = 0


class News(NamedTuple):
    """The rows that bring the database up to `published`. Storing them twice does no harm.

    With `is_whole`, the row of text replaces those before it.
    """

    published: Published
    rows: list[Addition]
    is_whole: bool


def news_since(before: Published, run: Run, events: list[RunEvent], draft: Draft) -> News | None:
    """A text that was withdrawn, or has come to many rows, is replaced by one row."""
    now = Published(len(events), draft.resets, draft.length, before.text_rows)
    if now == before:
        return None
    rows, is_whole = [], False
    if now.events > before.events:
        batch = [run.attempt, before.events, events[before.events :]]
        rows.append(Addition(run, "events", json.dumps(batch)))
    if (now.resets, now.characters) != (before.resets, before.characters):
        goes_on = now.resets == before.resets and before.text_rows < _MOST_TEXT_ROWS
        start, count = (before.characters, before.text_rows) if goes_on else (0, 0)
        batch = [run.attempt, now.resets, start, draft.text()[start:]]
        rows.append(Addition(run, "text", json.dumps(batch)))
        now, is_whole = now._replace(text_rows=count + 1), count == 0
    return News(now, rows, is_whole)
