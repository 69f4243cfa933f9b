"""What the tokenizer knows of scripts, and what an index knows of words.

Python carries the Unicode 3.2 database beside its current one, so these tables are the same
whichever Python builds them. Later versions may not change how those characters normalise.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from unicodedata import ucd_3_2_0 as unicode

from twincast_runtime.spec import Alphabet, Ending

# Scripts in which spaces do not set words apart, or in which particles are attached to them.
_PAIRED_BLOCKS = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1100, 0x11FF),  # Hangul letters
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x31FF),  # kana, Bopomofo
    (0x3400, 0x4DBF),  # Han
    (0x4E00, 0x9FFF),  # Han
    (0xAC00, 0xD7A3),  # Hangul syllables
    (0xF900, 0xFAFF),  # Han
)
_RARE_HAN = (0x20000, 0x3FFFF)
# What has been added to these blocks since Unicode 3.2 counts as a letter.
_GROWING_BLOCKS = (
    (0x0180, 0x1FFF),
    (0x2C00, 0x2DFF),
    (0x3400, 0x4DBF),
    (0x4E00, 0xABFF),
    (0x10000, 0x1BFFF),
    (0x1E000, 0x1EBFF),
)
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_OTHER_FOLDS = {"\N{GREEK SMALL LETTER FINAL SIGMA}": "\N{GREEK SMALL LETTER SIGMA}", "İ": "i"}

# In a small corpus these are rare enough to outweigh the words that a question is about.
STOP_WORDS = frozenset(
    """
    a an and are as at be but by can do does for from has have how i if in into is it its me my of
    on or our that the their there these they this to was we were what when where which with you
    your
    """.split()  # noqa: SIM905
)

_ENGLISH_ENDINGS = {
    "ies": "y",
    "ied": "y",
    **{f"{letter * 2}{suffix}": letter for letter in "bgmnprt" for suffix in ("ed", "ing")},
    **{unchanged: unchanged for unchanged in ("ss", "us", "eed")},
    **dict.fromkeys(("ings", "ing", "ed", "es", "e", "s"), ""),
}
# Pairs already let 환불은 find 환불. These let 책은 find 책을, where the noun is half of a pair.
KOREAN_PARTICLES = "은는이가을를의에도"

ENDINGS: list[Ending] = [
    *(
        Ending(suffix=suffix, replacement=replacement, stem=3 - len(replacement))
        for suffix, replacement in _ENGLISH_ENDINGS.items()
    ),
    *(Ending(suffix=particle, replacement="", stem=1) for particle in KOREAN_PARTICLES),
]


@functools.cache
def alphabet() -> Alphabet:
    categories = {code: unicode.category(chr(code)) for code in range(_RARE_HAN[0])}
    known = {code for code, category in categories.items() if category[0] in "LMN"}
    known.difference_update(_VARIATION_SELECTORS)
    letters = known | {code for code in _codes(_GROWING_BLOCKS) if categories[code] == "Cn"}
    paired = letters & _codes(_PAIRED_BLOCKS)
    folds = {
        capital: small
        for capital in map(chr, sorted(known))
        if (small := capital.lower()) != capital and len(small) == 1 and ord(small) in known
    } | _OTHER_FOLDS
    return {
        "normalized": _ranges(known),
        "capitals": "".join(folds),
        "small": "".join(folds.values()),
        "letters": _ranges(letters - paired),
        "paired": [*_ranges(paired), _RARE_HAN],
    }


def _codes(blocks: Iterable[tuple[int, int]]) -> set[int]:
    return {code for first, last in blocks for code in range(first, last + 1)}


def _ranges(codes: set[int]) -> list[tuple[int, int]]:
    firsts = sorted(code for code in codes if code - 1 not in codes)
    lasts = sorted(code for code in codes if code + 1 not in codes)
    return list(zip(firsts, lasts, strict=True))
