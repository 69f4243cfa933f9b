"""Reads the fields of a value from outside, where any may be missing or of another type."""

from __future__ import annotations

from .json import Json, JsonError
from .large_json import parsing
from .template import ABSENT, Absent, follow
from .work import Work

_LARGEST_COUNT = 2**40


def json_in(text: str) -> Work[Json | Absent]:
    """The value of a text that may not be JSON."""
    try:
        return (yield from parsing(text))
    except JsonError:
        return ABSENT


def value_at(value: Json, *path: str | int) -> Json:
    found = follow(value, path)
    return None if found is ABSENT else found


def text_at(value: Json, *path: str | int) -> str:
    found = follow(value, path)
    return found if isinstance(found, str) else ""


def list_at(value: Json, *path: str | int) -> list[Json]:
    found = follow(value, path)
    return found if isinstance(found, list) else []


def members_at(value: Json, *path: str | int) -> dict[str, Json]:
    found = follow(value, path)
    return found if isinstance(found, dict) else {}


def other_members(value: Json, *names: str) -> dict[str, Json]:
    return {name: member for name, member in members_at(value).items() if name not in names}


def count_at(value: Json, *path: str | int) -> int | None:
    """A whole number from 0 to 2^40, or else None."""
    found = follow(value, path)
    if isinstance(found, bool) or not isinstance(found, int | float):
        return None
    return int(found) if 0 <= found <= _LARGEST_COUNT and found % 1 == 0 else None
