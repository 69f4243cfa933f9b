"""The kinds of rule that compare two parts of a snapshot.

A rule is asked only about parts that differ, and one that no rule has a sentence for is a minor
change. So a snapshot can grow without this package knowing, and no change goes unreported.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from twincast_runtime.values.json import equal

from ...reach.spelling import spelled
from ..versions import Bump

_LONGEST_QUOTE = 60


class Owner(NamedTuple):
    """What a reader must be told to find a position, such as the tool `get_order`."""

    noun: str
    name: str | None = None


class Inside(NamedTuple):
    """The sub-workflow that a position lies in, and how many owners lead to it."""

    name: str = ""
    depth: int = 0


class Note(NamedTuple):
    """A difference that a rule has found. `sentences` makes a `Change` of it.

    `values` are the old and the new one as text, where the sentence has no room for them.
    """

    bump: Bump
    at: str
    owners: tuple[Owner, ...]
    text: str
    workflow: Inside
    values: tuple[str | None, str | None] = (None, None)


@dataclass(frozen=True)
class Comparison:
    """Two snapshots as `as_authored` gives them, and the position that the walk has reached."""

    old: Mapping[str, Any]
    new: Mapping[str, Any]
    path: tuple[str, ...] = ()
    owners: tuple[Owner, ...] = ()
    workflow: Inside = field(default_factory=Inside)
    compared_workflows: set[tuple[str, str]] = field(default_factory=set)

    def at(self, key: str) -> Comparison:
        return replace(self, path=(*self.path, key))

    def within(self, noun: str, name: str | None = None) -> Comparison:
        return replace(self, owners=(*self.owners, Owner(noun, name)))

    def inside(self, workflow: str) -> Comparison:
        return replace(self, workflow=Inside(workflow, len(self.owners)))

    def note(self, bump: Bump, text: str) -> Note:
        return Note(bump, ".".join(self.path), self.owners, text, self.workflow)

    def showing(self, bump: Bump, text: str, old: Any, new: Any) -> Note:
        before, after = (None if each is None else spelled(each) for each in (old, new))
        return self.note(bump, text)._replace(values=(before, after))


Rule: TypeAlias = Callable[[Comparison, Any, Any], Iterable[Note]]


def whole(noun: str, bump: Bump = "minor") -> Rule:
    """A rule that gives one sentence for a part, with its values in it or else beside it."""

    def rule(comparison: Comparison, old: Any, new: Any) -> Iterator[Note]:
        before, after = _quote(old), _quote(new)
        if old is None:
            happened = f"was set to {after}" if after else "was added"
        elif new is None:
            happened = "was removed"
        else:
            happened = f"changed from {before} to {after}" if before and after else "changed"
        if after and (before or old is None):
            yield comparison.note(bump, f"{noun} {happened}")
        else:
            yield comparison.showing(bump, f"{noun} {happened}", old, new)

    return rule


def members(
    noun: str, rules: Mapping[str, Rule], *, derived: Collection[str] = (), owns: bool = False
) -> Rule:
    """A rule that compares a mapping key by key.

    With `owns`, each sentence about a member begins with `noun`. The compiler makes the `derived`
    members from the others, so they are mentioned only when no other change that is minor or more
    accounts for them.
    """

    def rule(comparison: Comparison, old: Any, new: Any) -> Iterable[Note]:
        if not isinstance(old, dict) or not isinstance(new, dict):
            return whole(noun)(comparison, old, new)
        inside = comparison.within(noun) if owns else comparison
        notes: list[Note] = []
        explained = False
        for key in sorted(old | new, key=lambda key: key in derived):
            if key in old and key in new and equal(old[key], new[key]):
                continue
            if key in derived and explained:
                continue
            arguments = inside.at(key), old.get(key), new.get(key)
            found = list(rules[key](*arguments)) if key in rules else []
            notes += found or whole(f"`{key}`")(*arguments)
            explained = any(note.bump != "patch" for note in notes)
        return notes

    return rule


def listed(noun: str, each: Rule) -> Rule:
    """A rule for a list whose items are matched by name. Their order counts too."""

    def rule(comparison: Comparison, old: Any, new: Any) -> Iterator[Note]:
        before, after = by_name(old), by_name(new)
        for key in before | after:
            if key not in before or key not in after:
                happened = "added" if key in after else "removed"
                yield comparison.at(key).note("minor", f"the {noun} `{key}` was {happened}")
            elif not equal(before[key], after[key]):
                yield from each(comparison.at(key).within(noun, key), before[key], after[key])
        if [key for key in before if key in after] != [key for key in after if key in before]:
            yield comparison.note("minor", f"the order of `{comparison.path[-1]}` changed")

    return rule


def without(part: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: member for key, member in part.items() if key not in keys}


def by_name(items: Iterable[Any]) -> dict[str, Any]:
    """The items by their names. A name that comes again is numbered."""
    counts: Counter[str] = Counter()
    named = {}
    for item in items:
        key = item["name"]
        counts[key] += 1
        named[key if counts[key] == 1 else f"{key} #{counts[key]}"] = item
    return named


def _quote(value: Any) -> str | None:
    match value:
        case {"kind": "value", "value": constant}:
            return _quote(constant)
        case dict():
            return None
        case float() if value.is_integer():
            value = int(value)
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_QUOTE and "{" not in text else None
