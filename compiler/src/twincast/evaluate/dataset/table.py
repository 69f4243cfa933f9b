"""Makes a case of each row of a table."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...source.foreign.problem import Problem
from ...source.mistakes import Mistake, spell
from ...source.nodes import YamlNode
from .cells import read_cell
from .columns import Column, read_header
from .entry import Entry
from .findings import Findings
from .rows import Row
from .versions import Versions


def table_entries(rows: Iterator[Row], versions: Versions, findings: Findings) -> Iterator[Entry]:
    """The first row is the header. After a mistake there, every row would only repeat it."""
    header = next(rows, None)
    if header is None:
        return
    columns, found = read_header(header, versions, findings.file)
    findings.add(found)
    if any(each.severity == "error" for each in found):
        return
    # A whole value comes before the columns that add members to it.
    columns = dict(sorted(columns.items(), key=lambda each: len(each[1].path)))
    named = [at for at, cell in enumerate(header.cells) if cell.text]
    unnamed = [at for at in range(named[-1]) if at not in named]
    folder = Path(findings.file).parent
    for row in rows:
        # Files that were joined repeat their header.
        if row.cells == header.cells:
            continue
        for at in (at for at in unnamed if at < len(row.cells) and row.cells[at].text):
            cause = f"Column {at + 1} has no name, and is not read."
            fix = "Name it after a key of a case, or `note`."
            findings.report(header.line, "unknown-column", cause, fix, "warning")
        is_wider = len(row.cells) > len(header.cells)
        if is_wider or any(cell.text for cell in row.cells[named[-1] + 1 :]):
            yield Entry(None, row.line, [_too_wide(row, named[-1] + 1)], row.number)
        else:
            yield _entry(row, columns, folder)


def _too_wide(row: Row, width: int) -> Mistake:
    cause = f"The row has {len(row.cells)} cells, and the header ends at column {width}."
    fix = "Name every column. In a CSV file, put a cell that holds the separator in double quotes."
    return Mistake((), "invalid-record", cause, fix)


def _entry(row: Row, columns: dict[int, Column], folder: Path) -> Entry:
    root, mistakes = YamlNode({}, row.line, 1), []
    for at, column in columns.items():
        if at >= len(row.cells):
            continue
        cell = row.cells[at]
        if cell.fault:
            cause = f"The cell of {spell(column.path)} {cell.fault}."
            fix = "Open the file in Excel or LibreOffice, see that the cell has a value, and save."
            mistakes.append(Mistake(column.path, "invalid-record", cause, fix))
        elif cell.text:
            try:
                _place(root, column.path, read_cell(cell, column, row.line, folder))
            except Problem as problem:
                cause = f"{spell(column.path)} cannot be read. {problem.cause}"
                mistakes.append(Mistake(column.path, problem.code, cause, problem.fix))
    return Entry(root, row.line, mistakes, row.number)


def _place(root: YamlNode, path: tuple[str, ...], value: YamlNode) -> None:
    holder = root
    for depth, key in enumerate(path, start=1):
        is_last = depth == len(path)
        if not isinstance(holder.value, dict) or (is_last and key in holder.value):
            cause = "Another column gives this value too."
            raise Problem("conflicting-keys", cause, "Leave one of the two cells empty.")
        holder = holder.value.setdefault(key, value if is_last else YamlNode({}, root.line, 1))
