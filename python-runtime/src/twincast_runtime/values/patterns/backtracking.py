"""Matches a pattern that has a back reference, by trying one way after another.

No method is known that does so in linear time, so the steps are counted. Both engines count alike.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ..text import length
from ..work import TooCostly, Work
from .characters import character_at, membership
from .program import Accept, Clear, Consume, Look, Mark, Program, Recall, Thread, groups_in, onward
from .syntax import Alternation

# Enough to try each length of the longest repeat that a guard may have, at every position.
_STEPS_PER_CHARACTER = 10_000
_STEPS_FOR_ANY_TEXT = 100_000
_MOST_OPEN_WAYS = 1_000_000
_STRETCH = 128

# The start and the end of each group, or -1.
_Slots: TypeAlias = tuple[int, ...]


class _Way(NamedTuple):
    thread: Thread
    position: int
    slots: _Slots


class Backtracker:
    """A pattern's programs: that of the whole, and one for each lookaround."""

    def __init__(self, tree: Alternation, flags: str) -> None:
        self.flags = flags
        self.groups = groups_in(tree)
        self.whole = Program(tree, False, self.groups)
        self._lookarounds: dict[int, Program] = {}

    def program_of(self, look: Look) -> Program:
        if id(look) not in self._lookarounds:
            self._lookarounds[id(look)] = Program(look.body, look.behind, self.groups)
        return self._lookarounds[id(look)]


class Attempts:
    """The attempts of a pattern on one text, which share one bound."""

    def __init__(self, backtracker: Backtracker, pattern: str, text: str) -> None:
        self._backtracker = backtracker
        self._pattern = pattern
        self._text = text
        self._steps = _STEPS_FOR_ANY_TEXT + _STEPS_PER_CHARACTER * length(text)

    def finding(self, start: int) -> Work[tuple[int, int] | None]:
        """The start and the end of the first match that begins at `start` or later."""
        unset = (-1,) * (2 * len(self._backtracker.groups))
        for position in range(start, len(self._text) + 1):
            if way := (yield from self._trying(self._backtracker.whole, position, unset)):
                return position, way.position
        return None

    def _trying(self, program: Program, start: int, slots: _Slots) -> Work[_Way | None]:
        ways = [_Way(program.start, start, slots)]
        while ways:
            if self._count(len(ways)):
                yield
            way = ways.pop()
            thread, position, slots = way
            instruction = program.instructions[thread.at]
            if isinstance(instruction, Accept):
                return way
            if isinstance(instruction, Consume):
                ways += self._consume(instruction, way, program.backward)
            elif isinstance(instruction, Recall):
                ways += yield from self._recalling(instruction, way, program.backward)
            elif isinstance(instruction, Look):
                inner = self._backtracker.program_of(instruction)
                found = yield from self._trying(inner, position, slots)
                if (found is None) == instruction.negated:
                    kept = (found or way).slots
                    ways.append(_Way(thread._replace(at=instruction.next), position, kept))
            elif isinstance(instruction, Mark | Clear):
                noted = _noted(instruction, way)
                ways.append(_Way(thread._replace(at=instruction.next), position, noted))
            else:
                ways += [
                    _Way(each, position, slots) for each in reversed(onward(instruction, thread))
                ]
        return None

    def _consume(self, instruction: Consume, way: _Way, backward: bool) -> list[_Way]:
        character = character_at(self._text, way.position, backward)
        if not membership(instruction.source, self._backtracker.flags)(character):
            return []
        thread = Thread(instruction.next, way.thread.owed, way.thread.spare)
        return [_Way(thread, way.position + (-1 if backward else 1), way.slots)]

    def _recalling(self, instruction: Recall, way: _Way, backward: bool) -> Work[list[_Way]]:
        """A group that has taken nothing matches the empty text."""
        start, end = way.slots[2 * instruction.group : 2 * instruction.group + 2]
        taken, stop = (end, start) if backward else (start, end)
        position, step = way.position, -1 if backward else 1
        while start >= 0 and end >= 0 and taken != stop:
            if self._count(0):
                yield
            wanted = character_at(self._text, taken, backward)
            if not self._is_same(wanted, character_at(self._text, position, backward)):
                return []
            taken, position = taken + step, position + step
        idle = way.thread.idle and position == way.position
        return [_Way(way.thread._replace(at=instruction.next, idle=idle), position, way.slots)]

    def _is_same(self, wanted: str, found: str) -> bool:
        flags = self._backtracker.flags
        if wanted == found or not flags:
            return wanted == found
        return membership(f"\\u{{{ord(wanted):x}}}", flags)(found)

    def _count(self, open_ways: int) -> bool:
        """Counts a step, and tells whether a stretch of work is over."""
        self._steps -= 1
        if self._steps < 0 or open_ways > _MOST_OPEN_WAYS:
            raise TooCostly(
                "pattern_steps",
                f"The pattern {self._pattern} has a back reference, and took too many steps on a "
                f"text of {length(self._text)} characters. "
                "Bound its repeats, or the text's length.",
            )
        return self._steps % _STRETCH == 0


def _noted(instruction: Mark | Clear, way: _Way) -> _Slots:
    slots = list(way.slots)
    if isinstance(instruction, Mark):
        slots[instruction.slot] = way.position
    else:
        for group in instruction.groups:
            slots[2 * group] = slots[2 * group + 1] = -1
    return tuple(slots)
