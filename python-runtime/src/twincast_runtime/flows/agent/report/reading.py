"""Looks into what tools and models gave back."""

from __future__ import annotations

from ....spec import ValuePath
from ....values.fields import json_in, value_at
from ....values.json import Json
from ....values.regex import matching
from ....values.template import ABSENT
from ....values.work import Work


def has(pattern: str, text: str) -> Work[bool]:
    return matching(pattern, "i", text)


def found_at(value: Json, place: ValuePath) -> Work[Json]:
    """Follows `place` into a value. Text on the way is read as JSON."""
    for segment in place:
        value = value_at((yield from decoded(value)), segment)
    return value


def decoded(value: Json) -> Work[Json]:
    found = (yield from json_in(value)) if isinstance(value, str) else value
    return None if found is ABSENT else found
