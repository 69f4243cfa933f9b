"""Encodes templates as the text of a request, leaving only the variables open."""

from __future__ import annotations

from collections.abc import Callable

from ..spec import Template, TextTemplate
from ..values.json import canonical
from ..values.large_json import writing
from ..values.template import (
    ABSENT,
    Scope,
    as_text,
    evaluate,
    evaluating,
    item_scopes,
    writing_text,
)
from ..values.text import percent_encode
from ..values.work import Work, collecting, finish
from .effects import Fields, Wire


def url_wire(template: TextTemplate, scope: Scope) -> Wire | None:
    """The URL without its query. None if a value is empty, `.` or `..`, and so alters the path."""
    wire: Wire = []
    for part in template["parts"]:
        if isinstance(part, str) or part["kind"] == "variable":
            wire.append(part)
            continue
        text = as_text(evaluate(part, scope))
        if text in ("", ".", ".."):
            return None
        wire.append(percent_encode(text))
    return _merged(wire)


def header_wire(template: Template, scope: Scope) -> Wire | None:
    """A header's value. None when it is absent or null."""
    if template["kind"] == "text":
        return finish(_text_wire(template, scope, str))
    value = evaluate(template, scope)
    return None if value is ABSENT or value is None else [as_text(value)]


def pairs_wire(pairs: list[tuple[str, Template]], scope: Scope) -> Wire:
    """A query or a form. A list repeats its name; an absent value or null is left out."""
    fields: list[Wire] = []
    for name, template in pairs:
        for value in _pair_values(template, scope):
            fields.append(_merged([f"{percent_encode(name)}=", *value]))
    return _merged([_joined("&", fields)])


def json_wire(template: Template, scope: Scope) -> Work[Wire | None]:
    """Canonical JSON, or None when the value is absent."""
    match template["kind"]:
        case "text":
            return _merged(['"', *(yield from _text_wire(template, scope, _escaped)), '"'])
        case "object":
            fields = []
            for key, member in template["members"]:
                if wire := (yield from json_wire(member, scope)):
                    fields.append(_merged([f"{canonical(key)}:", *wire]))
            return _merged(["{", _joined(",", fields), "}"])
        case "array":
            items = (json_wire(item, scope) for item in template["items"])
            return _array_wire((yield from collecting(items)))
        case "each":
            scopes = item_scopes(template, scope)
            if scopes is ABSENT:
                return None
            items = (json_wire(template["value"], inner) for inner in scopes)
            return _array_wire((yield from collecting(items)))
        case "verbatim":
            text = yield from evaluating(template["json"], scope)
            return [text] if isinstance(text, str) else None
        case _:
            value = yield from evaluating(template, scope)
            return None if value is ABSENT else [(yield from writing(value))]


def _pair_values(template: Template, scope: Scope) -> list[Wire]:
    if template["kind"] == "text":
        return [finish(_text_wire(template, scope, percent_encode))]
    if template["kind"] == "array":
        return [wire for item in template["items"] for wire in _pair_values(item, scope)]
    value = evaluate(template, scope)
    values = value if isinstance(value, list) else [value]
    sent = [item for item in values if item is not ABSENT and item is not None]
    return [[percent_encode(as_text(item))] for item in sent]


def _text_wire(template: TextTemplate, scope: Scope, encode: Callable[[str], str]) -> Work[Wire]:
    wire: Wire = []
    for part in template["parts"]:
        if isinstance(part, str):
            wire.append(encode(part))
        elif part["kind"] == "variable":
            wire.append(part)
        else:
            value = yield from evaluating(part, scope)
            wire.append(encode((yield from writing_text(value))))
    return _merged(wire)


def _array_wire(items: list[Wire | None]) -> Wire:
    return _merged(["[", _joined(",", [item for item in items if item]), "]"])


def _escaped(text: str) -> str:
    return canonical(text)[1:-1]


def _joined(separator: str, fields: list[Wire]) -> str | Fields:
    texts = [field[0] for field in fields if len(field) == 1 and isinstance(field[0], str)]
    if len(texts) == len(fields):
        return separator.join(texts)
    return {"kind": "fields", "separator": separator, "fields": fields}


def _merged(pieces: Wire) -> Wire:
    """Joins neighbouring text, so that a request has one form in the journal."""
    wire: Wire = []
    for piece in pieces:
        if isinstance(piece, str) and wire and isinstance(wire[-1], str):
            wire[-1] += piece
        else:
            wire.append(piece)
    return wire
