"""The structure of an ECMAScript pattern: its tokens, and their tree."""

from __future__ import annotations

import math
import re
from typing import NamedTuple, TypeAlias

ESCAPE = r"""
    \\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}
  | \\[upP]\{\w*(?:=\w*)?\} | \\u[0-9a-fA-F]{4} | \\x[0-9a-fA-F]{2} | \\c[a-zA-Z]
  | \\k<[^>]*> | \\[0-9]+ | \\.
"""
_QUANTIFIER = r"(?:([*+?])|\{([0-9]+)(,?)([0-9]*)\})\??"
_TOKEN = re.compile(
    rf"{ESCAPE} | \[(?:\\.|[^\]\\])*\] | \(\?(?:[:=!]|<[=!]|<[^>]*>|.?) | {_QUANTIFIER} | .",
    re.VERBOSE | re.DOTALL,
)
_SHORTHANDS = {"*": (0, math.inf), "+": (1, math.inf), "?": (0, 1)}
LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")
ANCHORS = ("^", "$", r"\b", r"\B")


class Token(NamedTuple):
    text: str
    start: int


class Character(NamedTuple):
    """One character out of a set. `source` is a pattern that matches the members."""

    source: str


class Reference(NamedTuple):
    """A back reference. `group` is a group's number or its name."""

    group: str


class Assertion(NamedTuple):
    """An anchor or a lookaround, by its first token. It can fail, and consumes nothing."""

    token: str
    body: Alternation | None


class Alternation(NamedTuple):
    """A group or a whole pattern. Each branch is a sequence. One that captures has `opening`."""

    branches: list[list[PatternNode]]
    opening: Token | None = None


class Repeat(NamedTuple):
    """A term with a quantifier. `start` is where the term begins in the pattern."""

    body: PatternNode
    least: int
    most: float
    start: int
    quantifier: Token


PatternNode: TypeAlias = Character | Reference | Assertion | Alternation | Repeat


def tokenize(pattern: str) -> list[Token]:
    """Splits any text, valid or not. A character class is one token."""
    return [Token(match[0], match.start()) for match in _TOKEN.finditer(pattern)]


def bounds(token: Token) -> tuple[int, float] | None:
    """How often a quantifier repeats, or None for any other token."""
    match = re.fullmatch(_QUANTIFIER, token.text)
    if match is None:
        return None
    shorthand, least, comma, most = match.groups()
    if shorthand:
        return _SHORTHANDS[shorthand]
    return int(least), float(most or "inf") if comma else float(least)


def build_tree(tokens: list[Token]) -> Alternation:
    """Builds the tree of a valid pattern."""
    return _read_alternation(tokens[::-1], None)


def nodes_in(node: PatternNode) -> list[PatternNode]:
    """The node and all below it, in the order in which they begin."""
    below: list[PatternNode] = []
    if isinstance(node, Alternation):
        below = [term for branch in node.branches for term in branch]
    elif isinstance(node, Assertion | Repeat) and node.body is not None:
        below = [node.body]
    return [node, *(each for inner in below for each in nodes_in(inner))]


def _read_alternation(unread: list[Token], opening: Token | None) -> Alternation:
    """`unread` has the next token last."""
    branches: list[list[PatternNode]] = [[]]
    while unread and (token := unread.pop()).text != ")":
        if token.text == "|":
            branches.append([])
            continue
        term = _read_atom(token, unread)
        if unread and (counts := bounds(unread[-1])):
            term = Repeat(term, *counts, token.start, unread.pop())
        branches[-1].append(term)
    return Alternation(branches, opening)


def _read_atom(token: Token, unread: list[Token]) -> PatternNode:
    if token.text in LOOKAROUNDS:
        return Assertion(token.text, _read_alternation(unread, None))
    if token.text.startswith("("):
        return _read_alternation(unread, None if token.text == "(?:" else token)
    if token.text in ANCHORS:
        return Assertion(token.text, None)
    reference = re.fullmatch(r"\\k<(.*)>|\\([1-9][0-9]*)", token.text)
    return Reference(reference[1] or reference[2]) if reference else Character(token.text)
