"""Looks for credentials and decomposed letters in code, as in any other text of a workflow."""

from __future__ import annotations

import re
import unicodedata

from ..base.credentials import find_credential
from .listing import Listing

# Code builds and recognises credentials without holding one.
_ONLY_A_SHAPE = re.compile(
    r"""
      ://[^\s/@:]{0,256}:(?=[^\s/@]{0,256}?(?:[{\[("'`\\]|%s))   # a URL's format, or a pattern
    | PRIVATE\ KEY-----(?!(?:\s|\\[rn]|["'+,]){0,64}[A-Za-z0-9+/]{20})  # a heading with no key
    """,
    re.VERBOSE,
)


def check_text(listing: Listing) -> None:
    searched = _ONLY_A_SHAPE.sub(lambda match: " " * len(match[0]), listing.source)
    if (offset := find_credential(searched)) is not None:
        cause = "The code holds a literal credential, which every package would carry."
        fix = "Remove it. Code reaches no service, so leave the request to an HTTP tool."
        listing.report(offset, "literal-credential", cause, fix)
    if not unicodedata.is_normalized("NFC", listing.source):
        words = re.finditer(r"\S+", listing.source)
        first = next(
            (word for word in words if not unicodedata.is_normalized("NFC", word[0])), None
        )
        cause = "The code has decomposed letters, which do not equal the usual ones."
        fix = "Save the file in Unicode form NFC. If they are meant, write escapes such as \\u0301."
        listing.report(first.start() if first else 0, "decomposed-text", cause, fix, "warning")
