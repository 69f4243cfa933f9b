"""A pattern as instructions, which read a text forwards or backwards.

A thread is one way through them. The rules for repeats are those of
https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from .syntax import (
    Alternation,
    Assertion,
    Character,
    PatternNode,
    Reference,
    Repeat,
    Token,
    build_tree,
    nodes_in,
    tokenize,
)

_ANCHORS = {
    "^": r"(?<![^])",
    "$": r"(?![^])",
    r"\b": r"(?<=\w)(?!\w)|(?<!\w)(?=\w)",
    r"\B": r"(?<=\w)(?=\w)|(?<!\w)(?!\w)",
}


class Accept(NamedTuple):
    """The pattern has matched."""


class Consume(NamedTuple):
    source: str
    next: int


class Look(NamedTuple):
    """A lookaround. `source` is set if its body is one character."""

    body: Alternation
    source: str | None
    behind: bool
    negated: bool
    next: int


class Fork(NamedTuple):
    """Goes on at each target. An earlier one is preferred."""

    targets: list[int]


class Enter(NamedTuple):
    """Begins a repeat."""

    least: int
    most: float
    next: int


class Turn(NamedTuple):
    """Takes another turn of a repeat at `body`, or leaves it."""

    body: int
    lazy: bool
    next: int


class Again(NamedTuple):
    """Ends a turn of a repeat."""

    next: int


class Mark(NamedTuple):
    """Notes the position in a slot. A group has one for its start, and the next for its end."""

    slot: int
    next: int


class Clear(NamedTuple):
    """Forgets what the groups inside a repeat took in its last turn."""

    groups: list[int]
    next: int


class Recall(NamedTuple):
    """Consumes again what a group took."""

    group: int
    next: int


Control: TypeAlias = Fork | Enter | Turn | Again
Instruction: TypeAlias = Accept | Consume | Look | Control | Mark | Clear | Recall


class Thread(NamedTuple):
    """A place in a program, with the turns that are `owed` and `spare` in each repeat around it.

    It is `idle` if it has consumed nothing since it began a turn that it did not owe.
    """

    at: int
    owed: tuple[int, ...] = ()
    spare: tuple[float, ...] = ()
    idle: bool = False


class Program:
    """The instructions of a tree. They capture only the `groups`, which a back reference needs."""

    def __init__(self, tree: Alternation, backward: bool, groups: list[Token]) -> None:
        self.backward = backward
        self.instructions: list[Instruction] = [Accept()]
        self._groups = groups
        self.start = Thread(self._add(tree, 0))

    def _add(self, node: PatternNode, following: int) -> int:
        """Adds the instructions of a node, which lead on to `following`. Gives the first one."""
        match node:
            case Character():
                return self._append(Consume(node.source, following))
            case Reference():
                return self._append(Recall(self._number(node.group), following))
            case Assertion():
                return self._add_assertion(node, following)
            case Alternation():
                return self._add_group(node, following)
            case Repeat():
                return self._add_repeat(node, following)

    def _add_assertion(self, node: Assertion, following: int) -> int:
        if node.body is None:
            return self._add(build_tree(tokenize(_ANCHORS[node.token])), following)
        _, *inside = nodes_in(node.body)
        is_single = len(inside) == len(node.body.branches) == 1
        source = inside[0].source if is_single and isinstance(inside[0], Character) else None
        return self._append(
            Look(node.body, source, "<" in node.token, "!" in node.token, following)
        )

    def _add_group(self, node: Alternation, following: int) -> int:
        if node.opening is None or node.opening not in self._groups:
            return self._add_branches(node, following)
        slot = 2 * self._groups.index(node.opening)
        first, last = (slot + 1, slot) if self.backward else (slot, slot + 1)
        inside = self._add_branches(node, self._append(Mark(last, following)))
        return self._append(Mark(first, inside))

    def _add_branches(self, node: Alternation, following: int) -> int:
        targets = []
        for branch in node.branches:
            target = following
            for term in branch if self.backward else reversed(branch):
                target = self._add(term, target)
            targets.append(target)
        return targets[0] if len(targets) == 1 else self._append(Fork(targets))

    def _add_repeat(self, node: Repeat, following: int) -> int:
        # The turn and its body lead to each other, so the turn is filled in afterwards.
        turn = self._append(Accept())
        body = self._add(node.body, self._append(Again(turn)))
        inner = groups_in(node.body)
        if groups := [number for number, group in enumerate(self._groups) if group in inner]:
            body = self._append(Clear(groups, body))
        is_lazy = node.quantifier.text[1:].endswith("?")
        self.instructions[turn] = Turn(body, is_lazy, following)
        return self._append(Enter(node.least, node.most, turn))

    def _number(self, group: str) -> int:
        names = [opening.text for opening in self._groups]
        return int(group) - 1 if group.isdigit() else names.index(f"(?<{group}>")

    def _append(self, instruction: Instruction) -> int:
        self.instructions.append(instruction)
        return len(self.instructions) - 1


def groups_in(node: PatternNode) -> list[Token]:
    """The openings of the capturing groups, in the order of their numbers."""
    return [
        each.opening for each in nodes_in(node) if isinstance(each, Alternation) and each.opening
    ]


def onward(instruction: Control, thread: Thread) -> list[Thread]:
    """Where an instruction that needs no text takes a thread. The preferred way comes first."""
    _, owed, spare, idle = thread
    if isinstance(instruction, Fork):
        return [Thread(target, owed, spare, idle) for target in instruction.targets]
    if isinstance(instruction, Enter):
        least, most, turn = instruction
        return [Thread(turn, (*owed, least), (*spare, most - least), idle)]
    if isinstance(instruction, Again):
        if owed[-1]:
            return [Thread(instruction.next, (*owed[:-1], owed[-1] - 1), spare, idle)]
        return [] if idle else [Thread(instruction.next, owed, (*spare[:-1], spare[-1] - 1))]
    if owed[-1]:
        return [Thread(instruction.body, owed, spare, idle)]
    leave = [Thread(instruction.next, owed[:-1], spare[:-1], idle)]
    stay = [Thread(instruction.body, owed, spare, True)] if spare[-1] else []
    return leave + stay if instruction.lazy else stay + leave
