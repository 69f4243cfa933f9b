"""Single characters: reading one from a text, and asking whether it is in a set."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from regress import Regex


def character_at(text: str, position: int, backward: bool) -> str:
    """The character after a position, or the one before it. Empty at the end of the text."""
    return text[position - 1 : position] if backward else text[position : position + 1]


@lru_cache(maxsize=4096)
def membership(source: str, flags: str) -> Callable[[str], bool]:
    """The test for one character. No set holds the empty text."""
    if len(source) == 1 and source != "." and not (flags and _has_case(source)):
        return source.__eq__
    expression = Regex(source, flags + "u")
    return lambda character: expression.find(character) is not None


def _has_case(character: str) -> bool:
    return membership(r"[\p{Cased}]", "")(character)
