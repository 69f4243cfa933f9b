"""Reads the rows of an Excel workbook, one at a time."""

from __future__ import annotations

import re
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from warnings import catch_warnings

from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from twincast_runtime.values.text import well_formed

from ...source.foreign.excel import shown_cell
from ...source.foreign.problem import Problem
from ...source.foreign.signatures import check_signature, damaged
from .findings import Findings
from .rows import Cell, Row, from_header, has_input, likeness

_MERGED = re.compile(rb'mergeCell\s+ref="([A-Z]+\d+:[A-Z]+\d+)"')
_CHUNK_BYTES = 65536


def workbook_rows(path: Path, findings: Findings) -> Iterator[Row]:
    """Those of the sheet that has the cases, from its header on."""
    check_signature(path.read_bytes(), "xlsx")
    try:
        with _open(path, data_only=True) as book:
            if sheet := _sheet_of_cases(book, path, findings):
                yield from from_header(_sheet_rows(sheet, path))
    except Problem:
        raise
    except Exception as error:
        # On a damaged file, the library raises whatever the damage happens to lead to.
        raise damaged("xlsx") from error


class _Texts:
    """A workbook has all its texts in one list, which the library would keep in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._starts = array("Q", [0])

    def read_from(self, reader: Any) -> None:
        reader.shared_strings = self
        if part := reader.package.find(SHARED_STRINGS):
            with reader.archive.open(part.PartName[1:]) as source:
                events = iterparse(source, ("start", "end"))
                _, root = next(events)
                for event, node in events:
                    if event == "end" and node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        size = self._file.write(Text.from_tree(node).content.encode())
                        self._starts.append(self._starts[-1] + size)
                        root.clear()

    def __getitem__(self, index: int) -> str:
        start = self._file.seek(self._starts[index])
        return self._file.read(self._starts[index + 1] - start).decode()


@contextmanager
def _open(path: Path, *, data_only: bool) -> Iterator[Any]:
    with path.open("rb") as file, tempfile.TemporaryFile() as texts:
        reader = ExcelReader(file, read_only=True, data_only=data_only, keep_links=False)
        reader.read_strings = lambda: _Texts(texts).read_from(reader)
        # The library remarks on every oddity of styles, which changes no text.
        with catch_warnings(action="ignore"):
            reader.read()
        yield reader.wb


def _sheet_of_cases(book: Any, path: Path, findings: Findings) -> Any:
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    headers = {sheet: next(from_header(_sheet_rows(sheet, path)), None) for sheet in visible}
    names = {sheet: [cell.text for cell in row.cells] for sheet, row in headers.items() if row}
    with_input = [sheet for sheet in names if has_input(names[sheet])]
    if len(with_input) > 1:
        cause = f"Several sheets have a column `input`: {_titles(with_input)}."
        fix = "Put all cases on one sheet, hide the others, or save each as a file of its own."
        raise Problem("several-sheets", cause, fix)
    if with_input and (others := [sheet for sheet in names if sheet not in with_input]):
        cause = f"These sheets have no column `input`, and are not read: {_titles(others)}."
        fix = f"Move any cases to {_titles(with_input)}. A hidden sheet gives no warning."
        findings.report(1, "several-sheets", cause, fix, "warning")
    return max(with_input or names, key=lambda sheet: likeness(names[sheet]), default=None)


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


def _sheet_rows(sheet: Any, path: Path) -> Iterator[Row]:
    """A cell that is merged over several rows counts for each of them."""
    formulas, merged = _Formulas(sheet.title, path), _merged_rows(sheet)
    carried: dict[int, tuple[int, Cell]] = {}
    for number, stored in enumerate(_stored_rows(sheet), start=1):
        cells = [Cell("")] * len(stored)
        for at, cell in enumerate(stored):
            if cell.data_type == "e":
                cells[at] = Cell("", fault=f"shows the error {cell.value}")
            elif cell.value is not None:
                value = cell.value if type(cell.value) in (int, float) else None
                text = well_formed(shown_cell(cell, sheet.parent.epoch)).replace("\r\n", "\n")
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

    def __init__(self, title: str, path: Path) -> None:
        self._rows = self._read(title, path)
        self._number = 0
        self._row: Any = ()

    def has(self, number: int, at: int) -> bool:
        while self._number < number:
            self._number, self._row = self._number + 1, next(self._rows)
        return bool(self._row[at].data_type == "f")

    @staticmethod
    def _read(title: str, path: Path) -> Iterator[Any]:
        with _open(path, data_only=False) as book:
            yield from _stored_rows(book[title])
