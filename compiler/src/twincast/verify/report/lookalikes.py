"""Tells when two texts differ in a way that the eye may miss, and spells out their code points."""

from __future__ import annotations

import unicodedata

_SHOWN_CODE_POINTS = 12

# Enough to hold a letter with its accents, or a syllable in its parts.
_LONGEST_CHARACTER = 16

_PLAIN_BLANKS = " \n"

# Unicode counts these as letters, and they are drawn as nothing.
_HANGUL_FILLERS = "\u115f\u1160\u3164\uffa0"


def look_alike(left: str, right: str) -> bool:
    """Whether two texts, which differ in their first character, may look the same there.

    It errs towards yes, since code points that were not needed do no harm.
    """
    starts = [text.lstrip(_PLAIN_BLANKS)[:_LONGEST_CHARACTER] for text in (left, right)]
    one, other = (start[:1] for start in starts)
    if len({unicodedata.normalize("NFKC", start)[:1] for start in starts}) == 1:
        return True
    if _is_hidden(one) or _is_hidden(other):
        return True
    if not (one and other) or (one + other).isascii():
        return False
    if one.isalnum() and other.isalnum():
        return _script(one) != _script(other) and _is_wide(one) == _is_wide(other)
    # Quotes, dashes and dots come in many kinds, but none looks like a syllable or an ideograph.
    return not any(_script(each) in ("HANGUL", "CJK") and _is_whole(each) for each in (one, other))


def joins_the_last(character: str) -> bool:
    """Whether it is drawn as a part of the character before it, as an accent or a vowel jamo is."""
    is_later_jamo = "\u1160" <= character <= "\u11ff"
    return bool(character) and (is_later_jamo or unicodedata.category(character).startswith("M"))


def code_points(text: str) -> str:
    listed = " ".join(f"U+{ord(character):04X}" for character in text[:_SHOWN_CODE_POINTS])
    return f"{listed} ..." if len(text) > _SHOWN_CODE_POINTS else listed or "none"


def _is_hidden(character: str) -> bool:
    return bool(character) and (
        unicodedata.category(character)[0] in "CMZ" or character in _HANGUL_FILLERS
    )


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _is_whole(character: str) -> bool:
    """A lone jamo, such as ㆍ or ㅡ, is often typed for a dot or a dash."""
    return "LETTER" not in unicodedata.name(character, "")
