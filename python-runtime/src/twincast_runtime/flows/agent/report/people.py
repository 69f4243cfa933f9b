"""Whom a title may name. A service may give the caller's own rows whoever the question names."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from ....spec.report import People
from ....values.json import JsonObject, canonical
from ....values.regex import replace, replacing
from ....values.text import lower
from ....values.work import Work

_INSIDE_A_WORD = re.compile("[0-9a-z]")


class Naming(NamedTuple):
    """The `question` without the people whom the rows do not bear out.

    `allowed` has the identifiers that a title may have, and `denied` the names that it may not.
    `known` is the text of the caller, the rows and what was asked. All three are in lower case.
    """

    question: str
    allowed: list[str]
    denied: list[str]
    known: str


def settle_naming(
    people: People, caller: str, request: str, question: str, rows: list[JsonObject]
) -> Work[Naming]:
    own = lower(caller)
    texts, own_rows = [own], 0
    for row in rows:
        texts.append(lower(canonical(row)))
        own_rows += _mentions(texts[-1], own)
        yield
    are_all_own, shown = own_rows == len(rows), "\n".join(texts)
    asked = f"{request}\n{question}"
    allowed = [own]
    for person in [] if are_all_own else (yield from _identifiers(people, caller, asked)):
        if _mentions(shown, person):
            allowed.append(person)
        yield
    patterns = [people["titled"], people["owner"]] if are_all_own else [people["titled"]]
    denied = []
    for pattern in patterns:
        for name in (yield from _matches(pattern, asked)):
            if not _mentions(shown, name):
                denied.append(name)
            yield
    hidden = {*denied, *(yield from _identifiers(people, caller, question))}.difference(allowed)
    substitute = caller if are_all_own else ""
    for pattern in [people["identifier"], *patterns]:
        question = yield from replacing(
            pattern, "", question, lambda found: substitute if lower(found) in hidden else found
        )
    words = [word for name in denied for word in name.split(" ") if not _mentions(shown, word)]
    return Naming(question, allowed, denied + words, f"{shown}\n{lower(asked)}")


def names_another(people: People, caller: str, naming: Naming, title: str) -> Work[bool]:
    persons = yield from _identifiers(people, caller, title)
    is_denied = any(_mentions(lower(title), name) for name in naming.denied)
    is_stranger = any(person not in naming.allowed for person in persons)
    return is_denied or is_stranger or (yield from _invents_a_name(people, naming, title))


def _invents_a_name(people: People, naming: Naming, title: str) -> Work[bool]:
    """One known word is enough, since "of Ocean Carriers" is spelt like a name."""
    names = (yield from _matches(people["in_title"], title)) if "in_title" in people else []
    for name in names:
        if not any(_mentions(naming.known, word) for word in name.split(" ")):
            return True
        yield
    return False


def _identifiers(people: People, caller: str, text: str) -> Work[list[str]]:
    """An identifier of the same form as the caller's is taken for a person's."""
    form, persons = _form_of(people, lower(caller)), []
    for identifier in (yield from _matches(people["identifier"], text)):
        if _form_of(people, identifier) == form:
            persons.append(identifier)
        yield
    return persons


def _form_of(people: People, identifier: str) -> str:
    return replace(people["individual"], "", identifier, lambda _: "0")


def _matches(pattern: str, text: str) -> Work[list[str]]:
    """Each once, in lower case."""
    found: dict[str, None] = {}

    def note(match: str) -> str:
        found[lower(match)] = None
        return match

    yield from replacing(pattern, "", text, note)
    return list(found)


def _mentions(text: str, word: str) -> bool:
    """E1001 is no mention of E100."""
    neighbours = pairwise(text.split(word) if word else [])
    return any(not _INSIDE_A_WORD.search(before[-1:] + after[:1]) for before, after in neighbours)
