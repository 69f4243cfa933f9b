"""Cuts the lines of a table into cells, which commas, semicolons, tabs or bars part."""

from __future__ import annotations

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from .problem import Problem

# Where two fit equally well, the earlier wins, since it is less likely to be part of a cell.
SEPARATORS = "\t;,|"
_LONGEST_CELL = 64 * 1024 * 1024
_SAMPLE_ROWS = 200
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
# How Excel is made to keep leading zeros.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


def declared_separator(lines: Sequence[str]) -> str | None:
    """The one that a first line such as `sep=;` names."""
    declared = _DECLARED.match(lines[0]) if lines else None
    return declared[1] if declared else None


def likeliest_separator(lines: Sequence[str]) -> str:
    return max(SEPARATORS, key=lambda each: _fit(lines, each))


def split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_CELL)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def records(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells as a spreadsheet shows them, after the number of its first line."""
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    for cells in split(taking(), separator):
        # A stray quote is harmless within a line. Across lines it would swallow rows.
        if len(taken) > 1 and not _is_well_quoted(taken, separator):
            cause = "A cell begins with a quotation mark that is not closed where the cell ends."
            fix = 'Close it. Inside a quoted cell, write a quotation mark as "".'
            raise Problem("invalid-record", cause, fix, number)
        yield number, list(map(_shown, cells))
        number += len(taken)
        taken.clear()


def _fit(lines: Sequence[str], separator: str) -> int:
    """How many of the first rows the separator cuts into the same number of cells."""
    rows = split(lines, separator)
    widths = Counter(len(row) for row in itertools.islice(rows, _SAMPLE_ROWS) if len(row) > 1)
    # Some programs leave out the empty cells at the end of a row, so any cut counts too.
    return widths.total() + max(widths.values(), default=0)


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        list(split(lines, separator, strict=True))
    except csv.Error:
        return False
    return True


def _shown(cell: str) -> str:
    formula = _TEXT_FORMULA.fullmatch(cell)
    return formula[1] if formula else cell
