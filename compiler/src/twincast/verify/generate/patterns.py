"""Generates text that matches an ECMAScript pattern."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random

from twincast_runtime.values.patterns.characters import membership
from twincast_runtime.values.patterns.syntax import (
    Alternation,
    Character,
    PatternNode,
    Repeat,
    build_tree,
    tokenize,
)

from ...freeze.regex.cost import sample_alphabet

_LONGEST = 10_000
_EXTRA_TURNS = (0, 1, 1, 2, 3, 8)


def text_for(pattern: str, random: Random, *, odd: bool) -> str:
    """Random text that probably matches `pattern`.

    Lookarounds and back references are left to chance, so the caller must test the text.
    """
    return "".join(islice(_letters(build_tree(tokenize(pattern)), random, odd), _LONGEST))


def _letters(node: PatternNode, random: Random, odd: bool) -> Iterator[str]:
    if isinstance(node, Character):
        yield random.choice(_members(node.source, odd))
    elif isinstance(node, Alternation):
        for term in random.choice(node.branches):
            yield from _letters(term, random, odd)
    elif isinstance(node, Repeat):
        turns = min(node.least + random.choice(_EXTRA_TURNS), node.most, _LONGEST)
        for _ in range(int(turns)):
            yield from _letters(node.body, random, odd)


@cache
def _members(source: str, odd: bool) -> list[str]:
    if len(source) == 1 and source != ".":
        return [source]
    members = list(filter(membership(source, ""), sample_alphabet(source)))
    plain = [each for each in members if each.isascii() and each.isalnum()]
    return (members if odd else plain or members) or [""]
