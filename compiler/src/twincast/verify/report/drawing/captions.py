"""Breaks a drawing's texts into lines, and says how much room they take.

The reader's fonts are unknown, so each size is an upper bound for the page's 12 px monospace.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....phrases import visible

LINE_HEIGHT = 16
_CELL_WIDTH = 7.4
_LINE_CELLS = 24

# A line is best broken after one of these.
_WORD = re.compile(r"[^ _/-]*[ _/-]?")


class Caption(NamedTuple):
    """The lines of a name, and those of the remarks below it."""

    name: list[str]
    remarks: list[str]

    @property
    def width(self) -> float:
        return max(map(_cells, [*self.name, *self.remarks]), default=0) * _CELL_WIDTH

    @property
    def height(self) -> float:
        return (len(self.name) + len(self.remarks)) * LINE_HEIGHT


def caption(name: str, remarks: Sequence[str] = ()) -> Caption:
    return Caption(_lines(name), [line for remark in remarks for line in _lines(remark)])


def _lines(text: str) -> list[str]:
    lines = [""]
    for piece in _pieces(visible(text).replace("\n", " ")):
        if _cells(lines[-1] + piece.rstrip()) > _LINE_CELLS:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]


def _pieces(text: str) -> Iterator[str]:
    """The words, and the characters of each word that is longer than a line."""
    for word in _WORD.findall(text):
        yield from word if _cells(word.rstrip()) > _LINE_CELLS else [word]


def _cells(text: str) -> int:
    """Beyond ASCII, a character may come from a font that is not monospace at all."""
    return sum(1 if character.isascii() else 2 for character in text)
