"""The escapes in which a service may quote a secret: those of JSON, of URLs and of HTML."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

Span: TypeAlias = tuple[int, int]

_MOST_BATCHES = 64
_SHORT_ESCAPES = dict(zip("bfnrt", "\b\f\n\r\t", strict=True))

# From https://html.spec.whatwg.org/multipage/named-characters.html: each ASCII character before its
# name, and the names of U+00A0 to U+00FF.
_ASCII_NAMES = (
    '!excl "QUOT "quot #num $dollar %percnt &AMP &amp \'apos (lpar )rpar *ast *midast +plus '
    ",comma .period /sol :colon ;semi <LT <lt =equals >GT >gt ?quest @commat [lbrack [lsqb "
    "\\bsol ]rbrack ]rsqb ^Hat _UnderBar _lowbar `DiacriticalGrave `grave {lbrace {lcub "
    "|VerticalLine |verbar |vert }rbrace }rcub"
)
_LATIN_NAMES = (
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
    "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 "
    "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml "
    "Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash "
    "Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring "
    "aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve "
    "oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml"
)
_NAMED = {entry[1:]: entry[0] for entry in _ASCII_NAMES.split()} | {
    name: chr(code) for code, name in enumerate(_LATIN_NAMES.split(), 0xA0)
}


class Encoding(NamedTuple):
    """One family of escapes, which all begin with `marker`.

    `ascii_escape` leaves out those that no printable ASCII text needs, of which a reply in Korean
    may have millions. `read` gives an escape's character, or the escape if it has none.
    """

    marker: str
    escape: re.Pattern[str]
    ascii_escape: re.Pattern[str]
    read: Callable[[str], str]


class Decoded(NamedTuple):
    """A text without its escapes, and what those stood for."""

    text: str
    characters: set[str]


def decode(text: str, encoding: Encoding, is_ascii: bool) -> Decoded:
    pattern = _pattern(encoding, is_ascii)
    # `sub` would call back for each escape, and one `split` would hold them all in memory.
    batch = len(text) // _MOST_BATCHES + 1000
    done: list[str] = []
    characters: set[str] = set()
    while True:
        *pieces, text = pattern.split(text, batch)
        escapes = pieces[1::2]
        readings = {escape: encoding.read(escape) for escape in set(escapes)}
        pieces[1::2] = map(readings.__getitem__, escapes)
        done.append("".join(pieces))
        characters.update(read for escape, read in readings.items() if read != escape)
        if len(escapes) < batch:
            return Decoded("".join(done) + text, characters)


def spans_before_decoding(
    spans: list[Span], text: str, encoding: Encoding, is_ascii: bool
) -> list[Span]:
    """Where spans of the decoded `text` lie in `text` itself. They must be in order and apart."""
    escapes = _pattern(encoding, is_ascii).finditer(text)
    escape = next(escapes, None)
    shift = 0

    def locate(position: int) -> int:
        nonlocal escape, shift
        while escape is not None and escape.start() < position + shift:
            shift += len(escape[0]) - len(encoding.read(escape[0]))
            escape = next(escapes, None)
        return position + shift

    return [(locate(start), locate(end)) for start, end in spans]


def _pattern(encoding: Encoding, is_ascii: bool) -> re.Pattern[str]:
    return encoding.ascii_escape if is_ascii else encoding.escape


@lru_cache(maxsize=4096)
def _read_backslash(escape: str) -> str:
    if len(escape) == 2:
        return _SHORT_ESCAPES.get(escape[1], escape[1])
    units = bytes.fromhex(escape[2:].replace("\\u", "").zfill(4))
    return units.decode("utf-16-be", errors="replace")


@lru_cache(maxsize=4096)
def _read_percent(escape: str) -> str:
    """A byte that is no part of UTF-8 is read as Latin-1."""
    data = bytes.fromhex(escape.replace("%", ""))
    return data.decode("latin-1" if len(data) == 1 else "utf-8")


@lru_cache(maxsize=4096)
def _read_reference(escape: str) -> str:
    name = escape[1:].removesuffix(";")
    if name[0] != "#":
        return _NAMED.get(name, escape)
    code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
    return chr(code) if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else escape


def _captured(source: str) -> re.Pattern[str]:
    return re.compile(f"({source})")


_HEX = "[0-9a-fA-F]"
_CONTINUED = f"%[89abAB]{_HEX}"
_REFERENCE = _captured(f"&(?:#[0-9]{{1,8}};?|#[xX]{_HEX}{{1,8}};?|[A-Za-z0-9]{{2,16}};)")

BACKSLASH = Encoding(
    "\\",
    _captured(
        rf"\\(?:[\\/\"'bfnrt]|x{_HEX}{{2}}"
        rf"|u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}})"
    ),
    _captured(rf"\\(?:[\\/\"']|(?:x|u00)[2-7]{_HEX})"),
    _read_backslash,
)
PERCENT = Encoding(
    "%",
    # The sequences of https://www.rfc-editor.org/rfc/rfc3629#section-4, or else one byte.
    _captured(
        "%(?:(?![cC][01]|[eE]0%[89]|[eE][dD]%[abAB]|[fF]0%8|[fF]4%[9abAB])"
        f"(?:[cdCD]{_HEX}{_CONTINUED}|[eE]{_HEX}(?:{_CONTINUED}){{2}}|[fF][0-4](?:{_CONTINUED}){{3}})"
        f"|{_HEX}{{2}})"
    ),
    _captured(f"%[2-7]{_HEX}"),
    _read_percent,
)
HTML = Encoding("&", _REFERENCE, _REFERENCE, _read_reference)
