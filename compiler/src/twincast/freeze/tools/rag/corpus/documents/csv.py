"""Reads a table whose cells are parted by commas, semicolons, tabs or bars."""

from __future__ import annotations

import io
from collections.abc import Iterator

from ......source.foreign.problem import Problem
from ......source.foreign.separated import declared_separator, likeliest_separator, records
from ......source.foreign.text import decode
from .reading import Part
from .tables import Row, sheet_parts


def read(content: bytes, warnings: list[Problem]) -> Iterator[Part]:
    lines = io.StringIO(decode(content)).readlines()
    if separator := declared_separator(lines):
        lines[0] = "\n"
    found = records(lines, separator or likeliest_separator(lines))
    return sheet_parts("", [Row(dict(enumerate(cells))) for _, cells in found])
