"""Makes sentences of what a comparison has noted, and says each thing once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ...phrases import first_few, printable
from ..versions import Bump
from .walk import Note, Owner

_MOST_NAMED = 5
_SHOWN_CHARACTERS = 200
_SHOWN_BEFORE = 60


@dataclass(frozen=True)
class Change:
    """One difference between two snapshots, and the version bump that it calls for.

    `at` is the path in the snapshot, with the members of lists by name. `old` and `new` are the
    values, where the message does not quote them.
    """

    bump: Bump
    at: str
    message: str
    old: str | None
    new: str | None

    def __str__(self) -> str:
        lines = [f"{self.bump}  {self.message}"]
        pairs = zip(self.old or "", self.new or "", strict=False)
        alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        for sign, value in (("-", self.old), ("+", self.new)):
            if value is not None:
                lines.append(f"       {sign} {printable(_excerpt(value, alike))}")
        return "\n".join(lines)


def changes_of(notes: Iterable[Note]) -> list[Change]:
    """What holds for several nodes, as a change of their default model does, is one change."""
    groups: dict[object, list[Note]] = {}
    for note in _without_echoes(list(notes)):
        owners = tuple(Owner("node") if each.noun == "node" else each for each in note.owners)
        groups.setdefault((note.bump, owners, note.text), []).append(note)
    return list(map(_change, groups.values()))


def some(names: Sequence[str]) -> str:
    return first_few([f"`{name}`" for name in names], _MOST_NAMED)


def _change(group: list[Note]) -> Change:
    first = group[0]
    values = first.values if all(note.values == first.values for note in group) else (None, None)
    return Change(first.bump, first.at, _sentence(group), *values)


def _excerpt(value: str, first_difference: int) -> str:
    start = max(0, first_difference - _SHOWN_BEFORE) if len(value) > _SHOWN_CHARACTERS else 0
    end = start + _SHOWN_CHARACTERS
    return f"{'…' * (start > 0)}{value[start:end]}{'…' * (end < len(value))}"


def _without_echoes(notes: list[Note]) -> list[Note]:
    """Agents that hand off to each other are frozen once for each way that leads to them.

    A change to one is told on the shortest of those ways.
    """
    shortest: dict[object, Note] = {}
    for note in sorted(notes, key=lambda note: note.workflow.depth):
        shortest.setdefault(_within_its_workflow(note), note)
    return [note for note in notes if shortest[_within_its_workflow(note)] is note]


def _within_its_workflow(note: Note) -> object:
    name, depth = note.workflow
    return (name, note.owners[depth:], note.text) if depth else note


def _sentence(group: list[Note]) -> str:
    owners = map(_owner, zip(*(note.owners for note in group), strict=True))
    text = printable(": ".join(filter(None, (", ".join(owners), group[0].text))))
    return f"{text[0].upper()}{text[1:]}."


def _owner(alike: Sequence[Owner]) -> str:
    noun = alike[0].noun
    names = list(dict.fromkeys(owner.name for owner in alike if owner.name is not None))
    return f"{noun}{'s' if len(names) > 1 else ''} {some(names)}" if names else noun
