"""Writes the templates and conditions of a snapshot much as their author wrote them."""

import json
from collections.abc import Iterator
from typing import Any


def spelled(part: Any) -> str:
    """Any part of a snapshot as text: a text template as it is, and all else as JSON."""
    plain = _plain(part)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def variables_in(part: Any) -> Iterator[str]:
    """The name of each `${VAR}` that is filled into this part of a request."""
    match part:
        case {"kind": "variable", "name": str(name)}:
            yield name
        case {"kind": "value"}:
            return
        case dict():
            yield from variables_in(list(part.values()))
        case list():
            for member in part:
                yield from variables_in(member)


def _plain(part: Any) -> Any:
    match part:
        case {"kind": "value", "value": constant}:
            return constant
        case {"kind": "variable", "name": str(name)}:
            return f"${{{name}}}"
        case {"kind": "path", "steps": list(steps), "filters": list(filters)}:
            return "{{ " + " | ".join([_path(steps), *map(spelled, filters)]) + " }}"
        case {"kind": "text", "parts": list(parts)}:
            return "".join(map(spelled, parts))
        case {"kind": "object", "members": list(members)} if all(map(_is_named, members)):
            return {name: _plain(member) for name, member in members}
        case {"kind": "array", "items": list(items)}:
            return _plain(items)
        case {"kind": "test", "at": {"steps": list(steps)}, "schema": dict(schema)}:
            operands = {"operands": _plain(part["operands"])} if "operands" in part else {}
            return {"at": _path(steps), **schema, **operands}
        case {"kind": "all" | "any" | "none" as kind, "parts": list(parts)}:
            return {kind: _plain(parts)}
        case dict():
            return {key: _plain(member) for key, member in part.items()}
        case list():
            return [_plain(member) for member in part]
    return part


def _is_named(member: Any) -> bool:
    return isinstance(member, list) and len(member) == 2 and isinstance(member[0], str)


def _path(steps: list[Any]) -> str:
    def written(step: Any) -> str:
        return f".{step}" if isinstance(step, str) else f"[{'*' if step is None else step}]"

    return "".join(map(written, steps)).removeprefix(".").removeprefix("$.")
