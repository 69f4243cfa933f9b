"""Tool names that come from elsewhere, made fit for every provider."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection

MODEL_NAMES = ("model", "judge")
"""No tool may have these, which name the models in `TWINCAST_REROUTE`."""

_LONGEST = 64
_DIGEST_LENGTH = 8
_REFUSED_CHARACTERS = re.compile(r"[^A-Za-z0-9_-]+")


def portable_name(name: str) -> str:
    """`name` as up to 64 ASCII letters, digits, `_` and `-`, with a letter or `_` first.

    A name that loses more than punctuation, because it is long or in another script, ends in a
    digest of the whole. It is thus the same in every build, and distinct from its neighbours.
    """
    portable = "_".join(word for word in _REFUSED_CHARACTERS.split(name) if word)
    if not re.match(r"[A-Za-z_]", portable):
        portable = f"_{portable}" if portable else ""
    if portable and name.isascii() and len(portable) <= _LONGEST:
        return portable
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:_DIGEST_LENGTH]
    return f"{portable[: _LONGEST - _DIGEST_LENGTH - 1] or 'tool'}_{digest}"


def distinct_name(name: str, taken: Collection[str]) -> str:
    """`name`, with a number after it if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate
