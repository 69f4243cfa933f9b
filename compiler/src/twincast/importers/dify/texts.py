"""Converts the texts in which Dify writes a variable as `{{#node.name#}}`, and Jinja templates."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TypeAlias

from .canvas import REFERENCE
from .jinja import substitutions
from .snippets import AS_TEXT
from .step import Step
from .values import FILE_TYPES, Value

Piece: TypeAlias = str | Value

_CONTEXT = "{{#context#}}"
# Before `{{`, these would be read as an escape.
_ESCAPE_BEFORE = re.compile(r"(\\\{?|\$\$)\Z")


def split(
    step: Step, text: str, context: Piece = _CONTEXT, *, may_be_secret: bool = False
) -> list[Piece]:
    """The literal parts of a text, as they stand in the export, and its variables."""
    pieces: list[Piece] = []
    for number, section in enumerate(text.split(_CONTEXT)):
        pieces += [context] if number else []
        for index, part in enumerate(REFERENCE.split(section)):
            is_variable = index % 2
            pieces.append(step.value([part], may_be_secret=may_be_secret) if is_variable else part)
    return [piece for piece in pieces if piece]


def convert_text(step: Step, text: str) -> str:
    return write(step, split(step, text))


def write(step: Step, pieces: list[Piece], *, markdown: bool = False) -> str:
    """A template that gives the text that Dify writes. An answer is written as `markdown`."""
    texts = [_as_text(step, each, markdown) if isinstance(each, Value) else each for each in pieces]
    return template(step, texts)


def template(step: Step, pieces: list[Piece], nothing: str = "") -> str:
    """A template that always gives text, from values that are texts or numbers."""
    written, literal = "", ""
    for piece in pieces:
        if isinstance(piece, str):
            literal += piece
            continue
        kept = literal.rstrip("\\${") if _ESCAPE_BEFORE.search(literal) else literal
        written += step.literal(kept)
        if signs := literal[len(kept) :]:
            written += step.draft.constant("signs", step.literal(signs)).placeholder()
        literal = ""
        if len(pieces) == 1 and piece.type == "number":
            fallback = None if piece.fallback is None else str(piece.fallback)
            piece = replace(piece, filters=" | json", fallback=fallback)
        written += piece.placeholder(nothing)
    return written + step.literal(literal)


def simple_jinja(step: Step, source: str, variables: dict[str, Value]) -> str | None:
    """The template that does what a Jinja template does, if that only puts in texts and numbers."""
    parts = substitutions(source)
    if parts is None:
        return None
    pieces: list[Piece] = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(part)
        elif len(part) > 1:
            return None
        elif value := variables.get(str(part[0])):
            if value.type not in ("string", "number") or value.secret:
                return None
            pieces.append(value)
    return template(step, pieces, "None")


def _as_text(step: Step, value: Value, markdown: bool) -> Piece:
    if value.optional and value.source not in (None, *step.known):
        change = "A variable of a node that did not run is empty in a text. Dify wrote its id, "
        step.note("changed", change + "or failed the run.")
    if value.type in FILE_TYPES:
        return ""
    if value.type in ("string", "number") or value.path == "constants.nothing":
        return value
    tool = step.draft.shared_tool(("as_text",), "as_text", AS_TEXT)
    arguments = {"value": value.placeholder(), **({"markdown": True} if markdown else {})}
    return Value(step.add({"tool": tool, "with": arguments}, "text"), "string")
