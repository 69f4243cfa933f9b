"""Names for what an export knows only by a title or an id."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Collection

from ...freeze.tools.names import distinct_name
from ..base.names import without_accents

_LONGEST = 40


def slug(title: str) -> str:
    """The words of a title in any script, joined by `_`. It may be empty."""
    normal = unicodedata.normalize("NFKC", title).lower()
    kept = (each if _is_in_a_word(each) else " " for each in normal)
    return "_".join("".join(kept).split())[:_LONGEST].rstrip("_")


def ascii_slug(*titles: str) -> str:
    """A name for a tool, from the first title that is in Latin letters."""
    for title in titles:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)
        name = slug(without_accents(spaced))
        if re.fullmatch(r"[a-z]\w*", name, re.ASCII):
            return name
    return "tool"


def identifier(words: str, taken: Collection[str]) -> str:
    """A name that a parameter can have in Python."""
    name = re.sub(r"\W+", "_", words, flags=re.ASCII).strip("_")
    is_fit = name.isidentifier() and not keyword.iskeyword(name)
    return distinct_name(name if is_fit else f"value_{name}".rstrip("_"), taken)


def _is_in_a_word(character: str) -> bool:
    is_selector = "\ufe00" <= character <= "\ufe0f" or character == "\u20e3"
    return unicodedata.category(character)[0] in "LMN" and not is_selector
