"""Makes sentences of what a comparison has noted, and says each thing once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..versions import Bump
from .walk import Note, Owner

_MOST_NAMED = 5


@dataclass(frozen=True)
class Change:
    """One difference between two snapshots, and the version bump that it calls for.

    `at` is the path in the snapshot, with the members of lists by name.
    """

    bump: Bump
    at: str
    message: str


def changes_of(notes: Iterable[Note]) -> list[Change]:
    """What holds for several nodes, as a change of their default model does, is one change."""
    groups: dict[object, list[Note]] = {}
    for note in _without_echoes(list(notes)):
        owners = tuple(Owner("node") if each.noun == "node" else each for each in note.owners)
        groups.setdefault((note.bump, owners, note.text), []).append(note)
    return [Change(group[0].bump, group[0].at, _sentence(group)) for group in groups.values()]


def some(names: Sequence[str]) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:_MOST_NAMED])
    return shown if len(names) <= _MOST_NAMED else f"{shown} and {len(names) - _MOST_NAMED} more"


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
    text = ": ".join(filter(None, (", ".join(owners), group[0].text)))
    # Names come from packages that anyone may have written, and go to a terminal.
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return f"{text[0].upper()}{text[1:]}."


def _owner(alike: Sequence[Owner]) -> str:
    noun = alike[0].noun
    names = list(dict.fromkeys(owner.name for owner in alike if owner.name is not None))
    return f"{noun}{'s' if len(names) > 1 else ''} {some(names)}" if names else noun
