"""ECMAScript regular expressions, always with the `u` flag. The compiler has vetted each one."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from .text import well_formed

if TYPE_CHECKING:
    from regress import Regex


def search(pattern: str, flags: str, text: str) -> str | None:
    """Return the text of the first match."""
    text = well_formed(text)
    match = _compiled(pattern, flags).find(text)
    if match is None:
        return None
    return text.encode()[match.range()].decode()


def replace(pattern: str, flags: str, text: str, substitute: Callable[[str], str]) -> str:
    """Replace every match with what `substitute` makes of its text."""
    text = well_formed(text)
    # regress gives offsets into the UTF-8 form.
    encoded = text.encode()
    pieces = []
    position = 0
    for match in _compiled(pattern, flags).find_iter(text) or ():
        span = match.range()
        pieces.append(encoded[position : span.start].decode())
        pieces.append(substitute(encoded[span].decode()))
        position = span.stop
    pieces.append(encoded[position:].decode())
    return "".join(pieces)


@cache
def _compiled(pattern: str, flags: str) -> "Regex":
    from regress import Regex

    return Regex(pattern, flags + "u")
