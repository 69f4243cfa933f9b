"""A case as its file has it, before any check. Every format is read into this."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...source.mistakes import Mistake
from ...source.nodes import YamlNode


class Entry(NamedTuple):
    """One case's keys and values, at the line where it begins. `node` is None if none were read.

    `mistakes` are those that the reader found. `row` is the number that a spreadsheet shows.
    `shared` has the criteria that the file gives all of its cases.
    """

    node: YamlNode | None
    line: int
    mistakes: Sequence[Mistake] = ()
    row: int | None = None
    shared: YamlNode | None = None
