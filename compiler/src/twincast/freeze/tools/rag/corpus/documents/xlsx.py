"""Reads an Excel workbook, sheet by sheet, with each cell as Excel shows it."""

from __future__ import annotations

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter

from ......source.foreign.excel import shown_cell
from ......source.foreign.problem import Problem
from .....wording.rag import SHEET
from .office import paragraphs, parse, warn_of_unread
from .reading import Part, hidden, listed
from .tables import Row, sheet_parts


def read(content: bytes, warnings: list[Problem]) -> Iterator[Part]:
    book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
    left_out: list[str] = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            title = SHEET.format(sheet.title)
            yield from sheet_parts(title, _rows(sheet, left_out))
            yield Part(title, "\n".join(_text_boxes(sheet, content)))
        else:
            left_out.append(f"sheet {sheet.title}")
    if left_out:
        warnings.append(hidden(left_out))
    if places := list(_never_calculated(book, content)):
        cause = f"These formulas were saved without a value, and are not indexed: {listed(places)}."
        fix = "Open the file in Excel or LibreOffice, and save it."
        warnings.append(Problem("no-text", cause, fix))
    warn_of_unread(content, warnings)


def _text_boxes(sheet: Any, content: bytes) -> Iterator[str]:
    """The library reads only the pictures and charts of a sheet's drawing."""
    for link in sheet._rels:
        if link.Type.endswith("/drawing"):
            yield from paragraphs(parse(zipfile.ZipFile(io.BytesIO(content)).read(link.target)))


def _stored(sheet: Any) -> dict[tuple[int, int], Any]:
    """The public ways fill the whole rectangle, which one stray cell can make billions large."""
    cells: dict[tuple[int, int], Any] = sheet._cells
    return cells


def _rows(sheet: Any, left_out: list[str]) -> list[Row]:
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    not_bold = set()
    for (row, column), cell in _stored(sheet).items():
        if cell.value is not None:
            texts[row][column] = shown_cell(cell, sheet.parent.epoch)
            if row not in not_bold and not cell.font.b:
                not_bold.add(row)
    from_left, from_above = defaultdict(set), defaultdict(set)
    for merged in sorted(sheet.merged_cells.ranges, key=lambda each: each.bounds):
        if text := texts[merged.min_row].get(merged.min_col):
            for row, column in merged.cells:
                texts[row][column] = text
                if column > merged.min_col:
                    from_left[row].add(column)
                if row > merged.min_row:
                    from_above[row].add(column)
    _drop_hidden(sheet, texts, left_out)
    rows = []
    for row in sorted(texts):
        if row - 1 not in texts:
            rows.append(Row({}))
        merges = frozenset(from_left.get(row, ())), frozenset(from_above.get(row, ()))
        rows.append(Row(texts[row], *merges, is_marked=row not in not_bold))
    return rows


def _drop_hidden(sheet: Any, texts: dict[int, dict[int, str]], left_out: list[str]) -> None:
    """What a filter or a folded group hides is only out of view for the moment, and stays."""
    for span in sheet.column_dimensions.values():
        if span.hidden and not span.outlineLevel:
            used = {at for cells in texts.values() for at in cells if span.min <= at <= span.max}
            for column in sorted(used):
                left_out.append(f"column {get_column_letter(column)} of {sheet.title}")
                for cells in texts.values():
                    cells.pop(column, None)
    filters = [sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values())]
    if not any(each is not None and each.filterColumn for each in filters):
        for row, line in sheet.row_dimensions.items():
            if line.hidden and not line.outlineLevel and texts.pop(row, None):
                left_out.append(f"row {row} of {sheet.title}")


def _never_calculated(book: Any, content: bytes) -> Iterator[str]:
    """Scripts write formulas without values. Only a second reading tells those from empty cells."""
    formulas = None
    for sheet in book.worksheets:
        cells = _stored(sheet).items()
        empty = {at for at, cell in cells if cell.value is None and cell.data_type == "n"}
        if not empty or sheet.sheet_state != "visible":
            continue
        formulas = formulas or openpyxl.load_workbook(io.BytesIO(content), read_only=True)
        formulas[sheet.title].reset_dimensions()
        for row in formulas[sheet.title].iter_rows():
            for cell in row:
                if cell.data_type == "f" and (cell.row, cell.column) in empty:
                    yield f"{sheet.title}!{cell.coordinate}"
