"""A pattern that is ready to match, by the method that suits it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from regress import Regex

from ..work import Work
from .automaton import Automaton, Subject
from .backtracking import Attempts, Backtracker
from .syntax import (
    Alternation,
    Character,
    PatternNode,
    Reference,
    Repeat,
    build_tree,
    nodes_in,
    tokenize,
)

# A longer text is not searched for a needed character first, since that search cannot be paused.
_LONGEST_SIEVED = 16_384


class Pattern:
    """Raises the platform's error for a pattern that is not valid."""

    def __init__(self, source: str, flags: str) -> None:
        Regex(source, flags + "u")
        self._source = source
        self._flags = flags
        self._tree = tree = build_tree(tokenize(source))
        needed = _needed(tree)
        self._sieve = Regex("|".join(dict.fromkeys(needed)), flags + "u") if needed else None
        has_reference = any(isinstance(node, Reference) for node in nodes_in(tree))
        self._backtracker = Backtracker(tree, flags) if has_reference else None

    def may_match(self, text: str) -> bool:
        """False if the text has none of the characters that a match needs. Most data has none."""
        if self._sieve is None or len(text) > _LONGEST_SIEVED:
            return True
        return self._sieve.find(text) is not None

    def matching(self, text: str) -> Work[bool]:
        if self._backtracker:
            return self.finding(text, lambda _start, _end: True)
        return self._starts.scanning(Subject(text, {}), len(text), lambda _: True)

    def finding(self, text: str, report: Callable[[int, int], object]) -> Work[bool]:
        """Reports each match from the left. Stops and gives true as soon as `report` gives true."""
        subject = Subject(text, {})
        attempts = self._backtracker and Attempts(self._backtracker, self._source, text)
        starts = bytearray() if attempts else (yield from self._starts.marking(subject))
        position = 0
        while span := (
            yield from attempts.finding(position)
            if attempts
            else self._spanning(subject, starts.find(1, position))
        ):
            start, end = span
            if report(start, end):
                return True
            position = max(end, start + 1)
            yield
        return False

    def _spanning(self, subject: Subject, start: int) -> Work[tuple[int, int] | None]:
        if start < 0:
            return None
        end = start

        def extend(position: int) -> None:
            nonlocal end
            end = position

        yield from self._ends.scanning(subject, start, extend)
        return start, end

    @cached_property
    def _starts(self) -> Automaton:
        """Read backwards, a match ends where it starts."""
        return Automaton(self._tree, self._flags, backward=True, anchored=False)

    @cached_property
    def _ends(self) -> Automaton:
        return Automaton(self._tree, self._flags, backward=False, anchored=True)


def _needed(node: PatternNode) -> list[str]:
    """Sets, of which every match has a character. Empty if none is known."""
    if isinstance(node, Character):
        return [node.source]
    if isinstance(node, Repeat):
        return _needed(node.body) if node.least else []
    if not isinstance(node, Alternation):
        return []
    sources = []
    for branch in node.branches:
        choices = [choice for choice in map(_needed, branch) if choice]
        if not choices:
            return []
        # A short source, such as `@`, is likely to be a small set.
        sources += min(choices, key=lambda choice: len("".join(choice)))
    return sources
