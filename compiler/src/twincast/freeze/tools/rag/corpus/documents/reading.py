"""What the readers of all formats share: their results and their complaints."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from twincast_runtime.values.text import printable

from ......source.foreign.problem import Problem

_MOST_LISTED = 10
_QUOTED_CHARACTERS = 30


class Part(NamedTuple):
    """A page, slide, sheet or section. Tables in its body are written as in Markdown."""

    title: str
    body: str


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return printable(", ".join(names[:_MOST_LISTED])) + (f" and {rest} more" if rest > 0 else "")


def quoted(texts: Sequence[str]) -> list[str]:
    """Names texts by how they begin."""
    return [f'"{text[:_QUOTED_CHARACTERS]}…"' for text in texts]


def unread(kinds: Sequence[str]) -> Problem:
    cause = f"These parts of the file are not indexed: {listed(kinds)}."
    return Problem("unread-content", cause, "Copy what should be found into the text itself.")


def hidden(names: Sequence[str]) -> Problem:
    cause = f"What is hidden is not indexed: {listed(names)}."
    return Problem("hidden-content", cause, "Unhide it to have it searched, or delete it.")
