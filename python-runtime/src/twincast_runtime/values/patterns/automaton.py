"""Matches a pattern that has no back reference, in time linear in the text.

All threads move through the text together, so no character is read twice in a scan. Their set is a
state, and each move from state to state is remembered. This is RE2's lazy DFA
(https://swtch.com/~rsc/regexp/regexp3.html), with counted repeats and lookarounds.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias, cast

from ..work import Work
from .characters import character_at, membership
from .program import Accept, Consume, Control, Look, Program, Thread, onward
from .syntax import Alternation

# How many characters, or threads, make one stretch of work.
_STRETCH = 1024
_THREADS_STRETCH = 64
# Past this many threads and moves, an automaton forgets them all and starts afresh.
_MOST_REMEMBERED = 100_000


class Subject(NamedTuple):
    """A text, with the places where each lookaround that was asked about has a match."""

    text: str
    places: dict[Automaton, bytearray]


class _Kind(NamedTuple):
    """What a program can tell of a character: a 1 for each set that has it, and otherwise a 0."""

    consumed: str
    looked_at: str


class _Reach(NamedTuple):
    """The threads of a state that wait for a character, and whether one has matched."""

    threads: list[Thread]
    accepts: bool
    moves: dict[str, _Move]


class _State(NamedTuple):
    """The threads between two characters. `last` is `looked_at` of the one that was just read.

    `reaches` is by the next character's `looked_at`, followed by the answers of longer lookarounds.
    Where another answer is needed, it has the place of that lookaround.
    """

    threads: tuple[Thread, ...]
    last: str
    moves: dict[str, _Move]
    reaches: dict[str, _Reach | int]


# The next state, or None if no thread is left, and whether a match ended before the character.
_Move: TypeAlias = tuple[_State | None, bool]


class Automaton:
    """Scans texts in one direction.

    An `anchored` one finds the match that ECMAScript prefers from one position: it is the last that
    it reports. Any other reports each position at which some match, begun anywhere, ends.
    """

    def __init__(self, tree: Alternation, flags: str, backward: bool, anchored: bool) -> None:
        self._program = Program(tree, backward, [])
        self._flags = flags
        self._anchored = anchored
        self._consumed: dict[str, int] = {}
        self._looked_at: dict[str, int] = {}
        self._lookarounds: dict[int, Automaton] = {}
        for at, instruction in enumerate(self._program.instructions):
            if isinstance(instruction, Consume):
                self._consumed.setdefault(instruction.source, len(self._consumed))
            elif isinstance(instruction, Look) and instruction.source is not None:
                self._looked_at.setdefault(instruction.source, len(self._looked_at))
            elif isinstance(instruction, Look):
                # Where a lookahead can begin is where it ends when it is read backwards.
                backwards = not instruction.behind
                self._lookarounds[at] = Automaton(instruction.body, flags, backwards, False)
        self._states: dict[tuple[tuple[Thread, ...], str], _State] = {}
        self._firsts: dict[str, _State] = {}
        self._kinds: dict[str, _Kind] = {}
        self._remembered = 0

    def scanning(self, subject: Subject, start: int, report: Callable[[int], object]) -> Work[bool]:
        """Reports the ends of matches. Stops and gives true as soon as `report` gives true."""
        text, backward = subject.text, self._program.backward
        behind = character_at(text, start, not backward)
        state = self._firsts.get(behind) or self._first(behind)
        position, step = start, -1 if backward else 1
        while True:
            if backward:
                stretch = text[max(position - _STRETCH, 0) : position][::-1]
            else:
                stretch = text[position : position + _STRETCH]
            for character in stretch if len(stretch) == _STRETCH else (*stretch, ""):
                following, accepts = state.moves.get(character) or (
                    yield from self._moving(state, character, subject, position)
                )
                if accepts and report(position):
                    return True
                if following is None:
                    return False
                state = following
                position += step
            yield

    def marking(self, subject: Subject) -> Work[bytearray]:
        """A 1 for each position that a scan of the whole text reports."""
        marks = bytearray(len(subject.text) + 1)
        start = len(subject.text) if self._program.backward else 0
        yield from self.scanning(subject, start, lambda position: marks.__setitem__(position, 1))
        return marks

    def _first(self, behind: str) -> _State:
        self._firsts[behind] = state = self._state([self._program.start], self._kind(behind))
        return state

    def _moving(
        self, state: _State, character: str, subject: Subject, position: int
    ) -> Work[_Move]:
        """Works out a move that is not remembered, or that depends on a longer lookaround."""
        yield
        kind = self._kind(character)
        key = kind.looked_at
        answers: dict[int, bool] = {}
        while True:
            if key not in state.reaches:
                state.reaches[key] = yield from self._reaching(state, kind, answers)
            reach = state.reaches[key]
            if isinstance(reach, _Reach):
                break
            lookaround = self._lookarounds[reach]
            if lookaround not in subject.places:
                subject.places[lookaround] = yield from lookaround.marking(subject)
            answers[reach] = bool(subject.places[lookaround][position])
            key += "1" if answers[reach] else "0"
        if not character:
            move: _Move = (None, reach.accepts)
        else:
            move = reach.moves.get(kind.consumed) or (self._after(reach, kind), reach.accepts)
            reach.moves[kind.consumed] = move
        if not answers:
            state.moves[character] = move
            self._remember(1)
        return move

    def _reaching(self, state: _State, kind: _Kind, answers: dict[int, bool]) -> Work[_Reach | int]:
        """Follows each thread, in the order of preference, to where it needs a character."""
        pending = list(reversed(state.threads))
        waiting: list[Thread] = []
        seen: dict[object, list[tuple[float, ...]]] = {}
        accepts = False
        steps = 0
        while pending and not (accepts and self._anchored):
            steps += 1
            if steps % _THREADS_STRETCH == 0:
                yield
            thread = pending.pop()
            instruction = self._program.instructions[thread.at]
            if _is_outdone(thread, seen):
                continue
            if isinstance(instruction, Accept):
                accepts = True
            elif isinstance(instruction, Consume):
                waiting.append(thread)
            elif isinstance(instruction, Look):
                found = self._peek(instruction, state, kind, answers.get(thread.at))
                if found is None:
                    return thread.at
                if found != instruction.negated:
                    pending.append(thread._replace(at=instruction.next))
            else:
                pending += reversed(onward(cast("Control", instruction), thread))
        self._remember(len(waiting) + 1)
        return _Reach(waiting, accepts, {})

    def _peek(self, look: Look, state: _State, kind: _Kind, answer: bool | None) -> bool | None:
        """Whether a lookaround's body matches here. Only a one-character body needs no answer."""
        if look.source is None:
            return answer
        sets = kind.looked_at if look.behind == self._program.backward else state.last
        return sets[self._looked_at[look.source]] == "1"

    def _after(self, reach: _Reach, kind: _Kind) -> _State | None:
        threads = []
        for at, owed, spare, _ in reach.threads:
            source, following = cast(Consume, self._program.instructions[at])
            if kind.consumed[self._consumed[source]] == "1":
                threads.append(Thread(following, owed, spare))
        if not self._anchored:
            # No thread is preferred here, so those that can outdo others go first.
            threads = sorted([self._program.start, *threads], reverse=True)
        return self._state(threads, kind) if threads else None

    def _state(self, threads: list[Thread], last: _Kind) -> _State:
        key = (tuple(threads), last.looked_at)
        state = self._states.get(key)
        if state is None:
            self._states[key] = state = _State(*key, {}, {})
            self._remember(len(threads))
        return state

    def _kind(self, character: str) -> _Kind:
        kind = self._kinds.get(character)
        if kind is None:
            consumed, looked_at = (
                "".join(
                    "1" if membership(each, self._flags)(character) else "0" for each in sources
                )
                for sources in (self._consumed, self._looked_at)
            )
            self._kinds[character] = kind = _Kind(consumed, looked_at)
            self._remember(1)
        return kind

    def _remember(self, amount: int) -> None:
        """A scan that is under way keeps its state, which must then lead to no other."""
        self._remembered += amount
        if self._remembered > _MOST_REMEMBERED:
            for state in self._states.values():
                state.moves.clear()
                state.reaches.clear()
            self._states, self._firsts, self._kinds, self._remembered = {}, {}, {}, 0


def _is_outdone(thread: Thread, seen: dict[object, list[tuple[float, ...]]]) -> bool:
    """Whether an earlier thread can go wherever this one can. If not, notes this one in `seen`.

    So a repeat such as `.{0,200}` keeps one thread, and not one for each count.
    """
    key = (thread.at, thread.owed, thread.idle)
    others = seen.get(key, [])
    if any(_covers(other, thread.spare) for other in others):
        return True
    seen[key] = [*(other for other in others if not _covers(thread.spare, other)), thread.spare]
    return False


def _covers(spare: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(ours >= theirs for ours, theirs in zip(spare, other, strict=True))
