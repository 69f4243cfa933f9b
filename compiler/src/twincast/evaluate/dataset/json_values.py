"""Reads JSON into the nodes that YAML is read into, so that both are checked alike."""

from __future__ import annotations

import json
import math
from typing import Any, NamedTuple, NoReturn

from twincast_runtime.values.text import well_formed

from ...source.foreign.problem import Problem
from ...source.nodes import MAX_DEPTH, YamlNode, plain_value


class _Number(NamedTuple):
    typed: str


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = {}
    for key, value in pairs:
        if key in members:
            cause = f"The key `{well_formed(key)}` is there twice."
            raise Problem("duplicate-key", cause, "Remove or rename one of the two.")
        members[key] = value
    return members


def _no_number(typed: str) -> NoReturn:
    cause = f"{typed[:20]} is not a number that JSON can hold."
    raise Problem("invalid-record", cause, "Leave the key out, write null, or put it in quotes.")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_members, parse_int=_Number, parse_float=_Number, parse_constant=_no_number
)


def read_json(text: str, line: int) -> YamlNode:
    """A whole text, with every node at `line`. Raises `JSONDecodeError` or `Problem`."""
    try:
        return _node(_DECODER.decode(text), line, 0)
    except RecursionError:
        raise _too_deep() from None


def syntax_problem(error: json.JSONDecodeError) -> Problem:
    reason = error.msg.removesuffix(" at").removesuffix(" starting")
    cause = f"This is not valid JSON at column {error.colno}: {reason}."
    fix = "Put keys and texts in double quotes, and write no comment and no comma after the last."
    return Problem("invalid-record", cause, fix, error.lineno)


def _node(value: Any, line: int, depth: int) -> YamlNode:
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, dict):
        members = {well_formed(key): _node(each, line, depth + 1) for key, each in value.items()}
        return YamlNode(members, line, 1)
    if isinstance(value, list):
        return YamlNode([_node(item, line, depth + 1) for item in value], line, 1)
    if isinstance(value, _Number):
        number = plain_value(value.typed)
        if isinstance(number, str) or not math.isfinite(float(value.typed)):
            _no_number(value.typed)
        return YamlNode(number, line, 1, value.typed)
    if isinstance(value, str):
        text = well_formed(value)
        return YamlNode(text, line, 1, text)
    return YamlNode(value, line, 1, json.dumps(value))


def _too_deep() -> Problem:
    return Problem("too-deep", f"Values are nested more than {MAX_DEPTH} deep.", "Flatten them.")
