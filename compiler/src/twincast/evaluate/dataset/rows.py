"""The rows of a table from its header on, and the reading of those of a CSV file."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ...source.foreign import separated
from .keys import KEYS, meant_key, plain

FENCE = re.compile(r"```\w*\s*")
"""The line before and after a file that was copied from a chat."""

# The header is looked for in this many lines.
_TOP = 100
# No text holds this, so it leaves each line whole.
_NO_SEPARATOR = "\0"
_RULE = re.compile(r":?-{2,}:?|:-:?|-:")


class Cell(NamedTuple):
    """`text` is what a spreadsheet shows, and `number` what it stores.

    `fault` says why the cell has no value. Excel parts cells with semicolons where the comma is the
    decimal mark, so such a cell `may_group_by_dots`.
    """

    text: str
    number: float | None = None
    fault: str | None = None
    may_group_by_dots: bool = False


class Row(NamedTuple):
    """`line` is the number that an editor shows, and `number` the one that a spreadsheet does."""

    line: int
    number: int
    cells: list[Cell]

    def is_empty(self) -> bool:
        return not any(cell.text or cell.fault for cell in self.cells)


def separated_rows(lines: Iterator[str]) -> Iterator[Row]:
    top = list(itertools.islice(lines, _TOP))
    if declared := separated.declared_separator(top):
        top[0] = "\n"
    separator = declared or _separator(top)
    found = separated.records(itertools.chain(top, lines), separator)
    # Excel does not show the line that names the separator.
    numbered = enumerate(found, start=0 if declared else 1)
    cell = partial(Cell, may_group_by_dots=separator == ";")
    rows = (Row(line, at, [cell(text.strip()) for text in cells]) for at, (line, cells) in numbered)
    return from_header(row for row in rows if not _is_markdown(row))


def _is_markdown(row: Row) -> bool:
    """Whether it is a code fence, or the line of dashes under a table's header."""
    pattern = _RULE if len(row.cells) > 1 else FENCE
    texts = [cell.text for cell in row.cells if cell.text]
    return bool(texts) and all(map(pattern.fullmatch, texts))


def likeness(names: Iterable[str]) -> tuple[int, int]:
    """How much a row looks like a header: by the keys in it, and then by their near misses."""
    heads = [name.partition(".")[0] for name in names if 0 < len(name) < 80]
    keys = sum(plain(head) in KEYS for head in heads)
    return keys, sum(meant_key(head) is not None for head in heads if len(head.split()) < 3) - keys


def has_input(names: Iterable[str]) -> bool:
    return any(plain(name.partition(".")[0]) == "input" for name in names)


def _header_among(rows: list[list[str]]) -> int:
    """The index of the header, or of the best guess at one. A lone "Input" may be a title."""
    widths = [len(list(filter(None, row))) for row in rows]
    if named := [at for at, row in enumerate(rows) if has_input(row)]:
        return next((at for at in named if widths[at] > 1), named[0])
    return max(range(len(rows)), key=lambda at: (sum(likeness(rows[at])), widths[at] > 1))


def _separator(top: list[str]) -> str:
    """The one that gives the best header. Under a header of one name, a comma is text."""
    headers = {}
    for separator in separated.SEPARATORS:
        rows = [[cell.strip() for cell in row] for row in separated.split(top, separator)]
        headers[separator] = rows[_header_among(rows)] if rows else []
    best = max(headers, key=lambda each: (likeness(headers[each]), len(headers[each])))
    if not any(likeness(headers[best])):
        return separated.likeliest_separator(top)
    return best if len(headers[best]) > 1 else _NO_SEPARATOR


def from_header(rows: Iterable[Row]) -> Iterator[Row]:
    filled = (row for row in rows if not row.is_empty())
    if top := list(itertools.islice(filled, _TOP)):
        yield from top[_header_among([[cell.text for cell in row.cells] for row in top]) :]
        yield from filled
