"""Finds the repeats that make a backtracking matcher take exponential time.

A repeat is exponential when its body, repeated, can consume one text by two paths: each further
copy of that text then doubles the paths that a failing match must try.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from twincast_runtime.values.patterns.characters import membership
from twincast_runtime.values.patterns.syntax import (
    Alternation,
    Assertion,
    Character,
    PatternNode,
    Reference,
    Repeat,
)

from .tree import can_be_empty, repeats

# A repeat with so few turns, or so few paths in all, is cheap even when it is ambiguous.
_FEW_TURNS = 3
_FEW_PATHS = 10_000
# Past this many nodes, an inner count is taken as open-ended, which errs towards refusing.
_MAX_NODES = 300
# Sets are compared on samples: Latin-1, a spread of the rest, and what the pattern itself names.
_SAMPLES = frozenset(
    [*range(0x100), *range(0x100, 0x3400, 47), *range(0x3400, 0x20000, 509), 0x2028, 0x3000]
)


def exponential_repeat(tree: PatternNode, pattern: str, flags: str) -> Repeat | None:
    for repeat in repeats(tree):
        if repeat.most <= _FEW_TURNS or _paths(repeat) <= _FEW_PATHS:
            continue
        # Compulsory turns may be empty, so the text can be spread over them in many ways.
        if repeat.least > _FEW_TURNS and can_be_empty(repeat.body):
            return repeat
        automaton = _Automaton()
        body = automaton.add(repeat.body)
        automaton.connect(body, body)
        if automaton.is_ambiguous(sample_alphabet(pattern), flags):
            return repeat
    return None


def _paths(node: PatternNode) -> float:
    """An upper bound on the paths through a node."""
    if isinstance(node, Alternation):
        return sum(math.prod(map(_paths, branch)) for branch in node.branches)
    if not isinstance(node, Repeat):
        return 1.0
    try:
        return float(_paths(node.body) ** node.most * (node.most - node.least + 1))
    except OverflowError:
        return math.inf


@dataclass
class _Fragment:
    """Counts of the paths through a node: the empty ones, and by first and by last state."""

    empty: int = 1
    first: Counter[int] = field(default_factory=Counter)
    last: Counter[int] = field(default_factory=Counter)


class _Automaton:
    """One state for each character of a pattern, and the number of paths between each two."""

    def __init__(self) -> None:
        self.nodes = 0
        self.sources: list[str] = []
        self.edges: list[Counter[int]] = []

    def add(self, node: PatternNode) -> _Fragment:
        self.nodes += 1
        if isinstance(node, Assertion):
            return _Fragment()
        if isinstance(node, Repeat):
            return self._add_repeat(node)
        if isinstance(node, Character | Reference):
            state = len(self.sources)
            # What a back reference stands for is not known until the match.
            self.sources.append(node.source if isinstance(node, Character) else "[^]")
            self.edges.append(Counter())
            return _Fragment(0, Counter([state]), Counter([state]))
        whole = _Fragment(0)
        for branch in node.branches:
            part = _Fragment()
            for term in branch:
                part = self._join(part, self.add(term))
            whole = _Fragment(
                whole.empty + part.empty, whole.first + part.first, whole.last + part.last
            )
        return whole

    def is_ambiguous(self, alphabet: str, flags: str) -> bool:
        """Walk two paths over the same text, and see whether they can part and meet again."""
        if any(count > 1 for edges in self.edges for count in edges.values()):
            return True
        members = [_members(source, alphabet, flags) for source in self.sources]
        pending = [(state, state) for state in range(len(members))]
        seen = set(pending)
        while pending:
            left, right = pending.pop()
            for one in self.edges[left]:
                for other in self.edges[right]:
                    if not members[one] & members[other]:
                        continue
                    if one == other and left != right:
                        return True
                    if (one, other) not in seen:
                        seen.add((one, other))
                        pending.append((one, other))
        return False

    def _add_repeat(self, repeat: Repeat) -> _Fragment:
        if repeat.most > max(1, _MAX_NODES - self.nodes):
            body = self.add(repeat.body)
            self.connect(body, body)
            return _Fragment(body.empty if repeat.least else 1, body.first, body.last)
        # Built from the end, as x{1,3} is x(x(x)?)?.
        rest = _Fragment()
        for turn in reversed(range(int(repeat.most))):
            body = self.add(repeat.body)
            if turn < repeat.least:
                rest = self._join(body, rest)
            else:
                # ECMAScript rejects an optional turn that consumes nothing.
                rest = self._join(_Fragment(0, body.first, body.last), rest)
                rest.empty = 1
        return rest

    def _join(self, before: _Fragment, after: _Fragment) -> _Fragment:
        self.connect(before, after)
        return _Fragment(
            before.empty * after.empty,
            before.first + _times(after.first, before.empty),
            after.last + _times(before.last, after.empty),
        )

    def connect(self, before: _Fragment, after: _Fragment) -> None:
        for state, count in before.last.items():
            self.edges[state] += _times(after.first, count)


def _times(paths: Counter[int], factor: int) -> Counter[int]:
    return Counter({state: count * factor for state, count in paths.items()})


def sample_alphabet(pattern: str) -> str:
    """The characters on which sets are compared: fixed samples, and those near the pattern's."""
    named = set(map(ord, pattern))
    for braced, plain in re.findall(r"\\u(?:\{([0-9a-fA-F]+)\}|([0-9a-fA-F]{4}))", pattern):
        named.add(int(braced or plain, 16))
    codes = _SAMPLES | {code + offset for code in named for offset in (-1, 0, 1)}
    return "".join(chr(c) for c in sorted(codes) if 0 <= c < 0xD800 or 0xDFFF < c <= 0x10FFFF)


@cache
def _members(source: str, alphabet: str, flags: str) -> int:
    """The letters of the alphabet that a character matches, as a set of bits."""
    matched = map(membership(source, flags), alphabet)
    return sum(1 << index for index, is_member in enumerate(matched) if is_member)
