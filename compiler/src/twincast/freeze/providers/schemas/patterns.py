"""Which patterns a server can read."""

from __future__ import annotations

import re
import warnings

from twincast_runtime.values.patterns.syntax import LOOKAROUNDS, Token, bounds, tokenize

from ..dialects import Dialect

# https://github.com/ggml-org/llama.cpp/issues/25746
LARGEST_COUNT = 1999

_CLASSES = {r"\d": "0-9", r"\w": "0-9A-Za-z_"}
_PLAIN_ESCAPE = re.compile(r"\\[$^.\[\]()|{}*+?]")


def is_readable(pattern: str, dialect: Dialect) -> bool:
    looks_around = any(token.text in LOOKAROUNDS for token in tokenize(pattern))
    return compiles_in_python(pattern) and (dialect.lookaround or not looks_around)


def compiles_in_python(pattern: str) -> bool:
    """OpenAI compiles a pattern with Python's `re`, and others that speak these APIs do the like.

    https://github.com/pleaseai/shunt/pull/488
    https://github.com/zai-org/feedback/issues/593
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            re.compile(pattern)
        except (re.error, OverflowError):
            return False
    return True


def for_grammar(pattern: str) -> str | None:
    """The same pattern in the syntax that llama.cpp and Ollama make a grammar of, if there is one.

    https://github.com/ggml-org/llama.cpp/issues/26930
    https://github.com/ggml-org/llama.cpp/issues/27580
    """
    tokens = tokenize(pattern)
    if len(tokens) < 2 or (tokens[0].text, tokens[-1].text) != ("^", "$"):
        return None
    pieces, depth = [], 0
    for token in tokens[1:-1]:
        depth += token.text.startswith("(") - (token.text == ")")
        piece = _in_grammar(token)
        # In `^a|b$`, each alternative has only one of the anchors.
        if piece is None or (piece == "|" and depth == 0):
            return None
        pieces.append(piece)
    return f"^{''.join(pieces)}$"


def _in_grammar(token: Token) -> str | None:
    text = token.text
    if counts := bounds(token):
        is_lazy = len(text) > 1 and text.endswith("?")
        is_large = any(LARGEST_COUNT < count < float("inf") for count in counts)
        return None if is_lazy or is_large else text
    if text in _CLASSES:
        return f"[{_CLASSES[text]}]"
    if text.startswith("["):
        plain = re.sub(r"\\.", lambda escape: _CLASSES.get(escape[0], escape[0]), text)
        return None if "\\" in plain or plain in ("[]", "[^]") else plain
    if text.startswith("\\"):
        return text if _PLAIN_ESCAPE.fullmatch(text) else None
    return None if text in ("^", "$") or (text.startswith("(?") and text != "(?:") else text
