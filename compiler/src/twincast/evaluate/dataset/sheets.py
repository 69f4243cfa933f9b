"""Reads the rows of a CSV file or a workbook, one at a time, from the header on."""

from __future__ import annotations

import io
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any, NamedTuple
from warnings import catch_warnings

from ...source.foreign import separated
from ...source.foreign.problem import Problem
from ...source.foreign.signatures import check_signature, damaged
from .findings import Findings
from .keys import KEYS, meant_key, plain

# The header is looked for in this many lines.
_TOP = 100
# No text holds this, so it leaves each line whole.
_NO_SEPARATOR = "\0"
_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_CHUNK_BYTES = 65536


class Cell(NamedTuple):
    """`text` is what a spreadsheet shows, and `number` what it stores.

    `fault` says why the cell has no value.
    """

    text: str
    number: float | None = None
    fault: str | None = None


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
    found = separated.records(itertools.chain(top, lines), declared or _separator(top))
    # Excel does not show the line that names the separator.
    numbered = enumerate(found, start=0 if declared else 1)
    rows = (Row(line, at, [Cell(text.strip()) for text in cells]) for at, (line, cells) in numbered)
    return _from_header(rows)


def workbook_rows(content: bytes, findings: Findings) -> Iterator[Row]:
    check_signature(content, "xlsx")
    try:
        with closing(_open(content, data_only=True)) as book:
            sheet = _sheet_of_cases(book, content, findings)
            yield from _from_header(_sheet_rows(sheet, content)) if sheet else ()
    except Problem:
        raise
    except Exception as error:
        # On a damaged file, the library raises whatever the damage happens to lead to.
        raise damaged("xlsx") from error


def _likeness(names: Iterable[str]) -> tuple[int, int]:
    """How much a row looks like a header: by the keys in it, and then by their near misses."""
    heads = [name.partition(".")[0] for name in names if 0 < len(name) < 80]
    keys = sum(plain(head) in KEYS for head in heads)
    return keys, sum(meant_key(head) is not None for head in heads if len(head.split()) < 3) - keys


def _header_among(rows: list[list[str]]) -> int:
    """The index of the header, or of the best guess at one."""

    def rank(at: int) -> tuple[int, int]:
        keys, near = _likeness(rows[at])
        return keys + near if keys or len(list(filter(None, rows[at]))) > 1 else 0, keys

    for at, row in enumerate(rows):
        # A lone word such as "Input" may be a title, so that has to be compared with the rest.
        if _likeness(row)[0] > 1 and any(plain(name.partition(".")[0]) == "input" for name in row):
            return at
    return max(range(len(rows)), key=rank)


def _separator(top: list[str]) -> str:
    """The one that gives the best header. Under a header of one name, a comma is text."""
    headers = {}
    for separator in separated.SEPARATORS:
        rows = [[cell.strip() for cell in row] for row in separated.split(top, separator)]
        headers[separator] = rows[_header_among(rows)] if rows else []
    best = max(headers, key=lambda each: (_likeness(headers[each]), len(headers[each])))
    if not any(_likeness(headers[best])):
        return separated.likeliest_separator(top)
    return best if len(headers[best]) > 1 else _NO_SEPARATOR


def _from_header(rows: Iterable[Row]) -> Iterator[Row]:
    filled = (row for row in rows if not row.is_empty())
    if top := list(itertools.islice(filled, _TOP)):
        yield from top[_header_among([[cell.text for cell in row.cells] for row in top]) :]
        yield from filled


def _open(content: bytes, *, data_only: bool) -> Any:
    import openpyxl

    # The library remarks on every oddity of styles, which changes no text.
    with catch_warnings(action="ignore"):
        return openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False
        )


def _sheet_of_cases(book: Any, content: bytes, findings: Findings) -> Any:
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    headers = {sheet: next(_from_header(_sheet_rows(sheet, content)), None) for sheet in visible}
    names = {sheet: [cell.text for cell in row.cells] for sheet, row in headers.items() if row}
    with_input = [
        sheet
        for sheet in names
        if any(plain(name.partition(".")[0]) == "input" for name in names[sheet])
    ]
    if len(with_input) > 1:
        cause = f"Several sheets have a column `input`: {_titles(with_input)}."
        fix = "Put all cases on one sheet, hide the others, or save each as a file of its own."
        raise Problem("several-sheets", cause, fix)
    if with_input and (others := [sheet for sheet in names if sheet not in with_input]):
        cause = f"These sheets have no column `input`, and are not read: {_titles(others)}."
        fix = f"Move any cases to {_titles(with_input)}. A hidden sheet gives no warning."
        findings.report(1, "several-sheets", cause, fix, "warning")
    return max(with_input or names, key=lambda sheet: _likeness(names[sheet]), default=None)


def _titles(sheets: list[Any]) -> str:
    return ", ".join(f'"{sheet.title}"' for sheet in sheets)


def _stored_rows(sheet: Any) -> Iterator[Any]:
    # Some programs write a wrong size, at which the library would stop reading.
    sheet.reset_dimensions()
    rows = sheet.iter_rows()
    while True:
        with catch_warnings(action="ignore"):
            row = next(rows, None)
        if row is None:
            return
        yield row


def _sheet_rows(sheet: Any, content: bytes) -> Iterator[Row]:
    """A cell that is merged over several rows counts for each of them."""
    from openpyxl.cell.read_only import EMPTY_CELL

    from ...source.foreign.excel import shown_cell

    formulas, merged = _Formulas(sheet.title, content), _merged_rows(sheet)
    carried: dict[int, tuple[int, Cell]] = {}
    for number, stored in enumerate(_stored_rows(sheet), start=1):
        cells = [Cell("")] * len(stored)
        for at, cell in enumerate(stored):
            if cell.data_type == "e":
                cells[at] = Cell("", fault=f"shows the error {cell.value}")
            elif cell.value is not None:
                value = cell.value if type(cell.value) in (int, float) else None
                text = shown_cell(cell, sheet.parent.epoch).replace("\r\n", "\n")
                cells[at] = Cell(text.strip(), value)
            elif cell is not EMPTY_CELL and cell.data_type == "n" and formulas.has(number, at):
                cells[at] = Cell("", fault="is a formula that was saved without its value")
            if last := merged.get((number, at)):
                carried[at] = last, cells[at]
        row = Row(number, number, cells)
        for at, (last, above) in carried.items() if not row.is_empty() else ():
            if number <= last:
                cells += [Cell("")] * (at + 1 - len(cells))
                cells[at] = above
        while cells and cells[-1] == Cell(""):
            cells.pop()
        yield row


def _merged_rows(sheet: Any) -> dict[tuple[int, int], int]:
    """The last row of each merged cell, by its first row and the index of its column.

    The library reads merges only together with a whole sheet.
    """
    from openpyxl.utils import range_boundaries

    merged, text = {}, b""
    with sheet._get_source() as source:
        while chunk := source.read(_CHUNK_BYTES):
            text = text[-100:] + chunk
            for reference in _MERGED.findall(text):
                column, first, _, last = range_boundaries(reference.decode())
                merged[first, column - 1] = last
    return merged


class _Formulas:
    """Tells a formula without a value from an empty cell, which takes a second reading."""

    def __init__(self, title: str, content: bytes) -> None:
        self._rows = self._read(title, content)
        self._number = 0
        self._row: Any = ()

    def has(self, number: int, at: int) -> bool:
        while self._number < number:
            self._number, self._row = self._number + 1, next(self._rows)
        return bool(self._row[at].data_type == "f")

    @staticmethod
    def _read(title: str, content: bytes) -> Iterator[Any]:
        yield from _stored_rows(_open(content, data_only=False)[title])
