"""Searches an index where it lies in `spec.json`, reading only the blocks that a query needs.

A second file says where the blocks are. docs/guides/retrieval.md describes its format.
"""

from __future__ import annotations

import bisect
import hashlib
import json
from typing import Any, Generic, NoReturn, TypeAlias, TypedDict, TypeVar

from .debug import log_cause
from .spec import IndexRules
from .values.corpus import IndexUnreadable

OFFSETS_SUFFIX = ".offsets"
OFFSETS_FORMAT = 1

_CHECKSUM_DIGITS = 16

First = TypeVar("First", int, str)
# Some members of a JSON array or object: their first byte, their length and their checksum.
Block: TypeAlias = tuple[int, int, str]


class Blocks(TypedDict, Generic[First]):
    """Blocks in order, and the number of the passage or the term that each begins with."""

    firsts: list[First]
    blocks: list[Block]


class CorpusOffsets(TypedDict):
    passage_count: int
    rules: Block
    passages: Blocks[int]
    postings: Blocks[str]


class OffsetIndex:
    """An index for one search. It holds no file open, and keeps the blocks that it has read."""

    def __init__(self, path: str, offsets: CorpusOffsets) -> None:
        self._path = path
        self._offsets = offsets
        self._parsed: dict[int, Any] = {}
        self.passage_count = offsets["passage_count"]
        self.rules: IndexRules = self._read(offsets["rules"], "{", "}")

    def postings(self, term: str) -> str:
        part = self._offsets["postings"]
        at = bisect.bisect(part["firsts"], _units(term), key=_units) - 1
        return "" if at < 0 else self._read(part["blocks"][at], "{", "}").get(term, "")

    def passage(self, number: int) -> tuple[str, str]:
        part = self._offsets["passages"]
        at = bisect.bisect(part["firsts"], number) - 1
        source, text = self._read(part["blocks"][at], "[", "]")[number - part["firsts"][at]]
        return source, text

    def _read(self, block: Block, opening: str, closing: str) -> Any:
        start, length, expected = block
        if start not in self._parsed:
            try:
                with open(self._path, "rb") as file:
                    file.seek(start)
                    content = file.read(length)
            except OSError as error:
                _refuse(error)
            if checksum(content) != expected:
                _refuse(ValueError(f"{self._path} has changed in the block at byte {start}"))
            self._parsed[start] = json.loads(opening + content.decode() + closing)
        return self._parsed[start]


def open_by_offset(path: str, key: str) -> OffsetIndex | None:
    """The index under `key` in the snapshot at `path`. Raises `IndexUnreadable`.

    None if there are no offsets that this engine can use, and so the index must be read whole.
    """
    name = path + OFFSETS_SUFFIX
    try:
        with open(name, "rb") as file:
            expected, _, content = file.read().partition(b"\n")
    except FileNotFoundError:
        return None
    except OSError as error:
        _refuse(error)
    if checksum(content).encode() != expected:
        _refuse(ValueError(f"{name} is damaged"))
    offsets = json.loads(content)
    if offsets["format"] != OFFSETS_FORMAT:
        return None
    if key not in offsets["corpora"]:
        _refuse(ValueError(f"{name} belongs to another snapshot"))
    return OffsetIndex(path, offsets["corpora"][key])


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_CHECKSUM_DIGITS]


def _refuse(cause: Exception) -> NoReturn:
    log_cause("cannot read the index", cause)
    raise IndexUnreadable from cause


def _units(term: str) -> bytes:
    """Terms are in the order of their UTF-16 units, as the keys of canonical JSON are."""
    return term.encode("utf-16-be")
