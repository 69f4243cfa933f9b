"""ECMAScript regular expressions, always with the `u` flag. The compiler has vetted each one."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from .text import well_formed
from .work import Work, finish

if TYPE_CHECKING:
    from .patterns.pattern import Pattern


def matching(pattern: str, flags: str, text: str) -> Work[bool]:
    """Whether the pattern matches anywhere in the text."""
    compiled, text = _compiled(pattern, flags), well_formed(text)
    yield
    return compiled.may_match(text) and (yield from compiled.matching(text))


def replacing(pattern: str, flags: str, text: str, substitute: Callable[[str], str]) -> Work[str]:
    """Replaces every match with what `substitute` makes of its text."""
    compiled, text = _compiled(pattern, flags), well_formed(text)
    yield
    if not compiled.may_match(text):
        return text
    pieces: list[str] = []
    position = 0

    def take(start: int, end: int) -> None:
        nonlocal position
        pieces.extend((text[position:start], substitute(text[start:end])))
        position = end

    yield from compiled.finding(text, take)
    return "".join(pieces) + text[position:]


def search(pattern: str, flags: str, text: str) -> str | None:
    """The text of the first match, at once."""
    text = well_formed(text)
    found = []

    def take(start: int, end: int) -> bool:
        found.append(text[start:end])
        return True

    return found[0] if finish(_compiled(pattern, flags).finding(text, take)) else None


def replace(pattern: str, flags: str, text: str, substitute: Callable[[str], str]) -> str:
    return finish(replacing(pattern, flags, text, substitute))


@cache
def _compiled(pattern: str, flags: str) -> Pattern:
    # Most workflows have no pattern, and start sooner without the matcher.
    from .patterns.pattern import Pattern

    return Pattern(pattern, flags)
