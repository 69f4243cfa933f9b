"""Evaluates the templates that the compiler parsed. What is substituted is never scanned again."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Final, TypeAlias

from ..spec import EachTemplate, Filter, PathTemplate, Template, TextTemplate
from .json import Json, canonical
from .large_json import parsing, writing
from .room import Room
from .text import length
from .work import Work, collecting, finish


class Absent(Enum):
    """No value at all, which is not the same as `null`."""

    ABSENT = "absent"


ABSENT: Final = Absent.ABSENT

Scope: TypeAlias = Mapping[str, Json]


def evaluate(template: Template, scope: Scope) -> Json | Absent:
    return finish(evaluating(template, scope))


def evaluating(template: Template, scope: Scope, room: Room | None = None) -> Work[Json | Absent]:
    """The template's value. Raises `JsonError` when `| parse` meets text that is not JSON."""
    room = room or Room()
    match template["kind"]:
        case "value":
            return template["value"]
        case "path":
            return (yield from _evaluating_path(template, scope, room))
        case "text":
            return (yield from rendering(template, scope, room))
        case "object":
            members = {}
            for key, member in template["members"]:
                if (value := (yield from evaluating(member, scope, room))) is not ABSENT:
                    members[key] = value
            return members
        case "array":
            items = (evaluating(item, scope, room) for item in template["items"])
            return _present((yield from collecting(items)))
        case "each":
            scopes = item_scopes(template, scope)
            if scopes is ABSENT:
                return ABSENT
            items = (evaluating(template["value"], inner, room) for inner in scopes)
            return _present((yield from collecting(items)))
        case "verbatim":
            text = yield from evaluating(template["json"], scope, room)
            return (yield from parsing(text)) if isinstance(text, str) else ABSENT


def render(template: TextTemplate, scope: Scope) -> str:
    return finish(rendering(template, scope))


def rendering(template: TextTemplate, scope: Scope, room: Room | None = None) -> Work[str]:
    room = room or Room()
    pieces = []
    for part in template["parts"]:
        if isinstance(part, str):
            pieces.append(room.take(part))
        elif part["kind"] == "path":
            value = yield from _evaluating_path(part, scope, Room())
            pieces.append(room.take((yield from writing_text(value))))
    return "".join(pieces)


def as_text(value: Json | Absent) -> str:
    if value is ABSENT:
        return ""
    return value if isinstance(value, str) else canonical(value)


def writing_text(value: Json | Absent) -> Work[str]:
    """Like `as_text`."""
    return (yield from writing(value)) if isinstance(value, list | dict) else as_text(value)


def item_scopes(template: EachTemplate, scope: Scope) -> Iterator[Scope] | Absent:
    items = evaluate(template["over"], scope)
    if not isinstance(items, list):
        return ABSENT
    return ({**scope, "item": item, "index": index} for index, item in enumerate(items))


def follow(value: Json, path: Sequence[str | int | None]) -> Json | Absent:
    """The value at a path. A None segment maps the rest of the path over a list."""
    for position, segment in enumerate(path):
        if isinstance(segment, str):
            if not isinstance(value, dict) or segment not in value:
                return ABSENT
            value = value[segment]
        elif not isinstance(value, list):
            return ABSENT
        elif segment is None:
            rest = path[position + 1 :]
            return _present([follow(item, rest) for item in value])
        elif -len(value) <= segment < len(value):
            value = value[segment]
        else:
            return ABSENT
    return value


def _evaluating_path(template: PathTemplate, scope: Scope, room: Room) -> Work[Json | Absent]:
    value = follow(scope, template["steps"])
    for each in template["filters"]:
        value = yield from _filtering(each, value, room)
    return room.take(value) if isinstance(value, str) else value


def _filtering(applied: Filter, value: Json | Absent, room: Room) -> Work[Json | Absent]:
    """`join` and `length` give no value for a type that they are not for, as a path does."""
    if not isinstance(applied, str):
        if applied["kind"] == "default":
            return applied["value"] if value is ABSENT or value is None else value
        if not isinstance(value, list):
            return ABSENT
        return (yield from _joining(value, applied["separator"]))
    if value is ABSENT:
        return ABSENT
    match applied:
        case "json":
            return (yield from writing(value))
        case "parse":
            return (yield from parsing(room.take(value))) if isinstance(value, str) else value
        case "length":
            return _length_of(value)


def _joining(items: list[Json], separator: str) -> Work[str]:
    room = Room()
    pieces: list[str] = []
    for item in items:
        if pieces:
            room.take(separator)
        pieces.append(room.take((yield from writing_text(item))))
        yield
    return separator.join(pieces)


def _length_of(value: Json) -> int | Absent:
    if isinstance(value, str):
        return length(value)
    return len(value) if isinstance(value, list | dict) else ABSENT


def _present(values: list[Json | Absent]) -> list[Json]:
    return [value for value in values if value is not ABSENT]
