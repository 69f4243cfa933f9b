"""The syntax of `{{ path | filter }}` and `${VAR}`. What a path means is decided in `freeze`."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass
from typing import TypeAlias, cast

from twincast_runtime.spec import Filter
from twincast_runtime.values import json
from twincast_runtime.values.text import well_formed

from ..diagnostics import closest

Segment: TypeAlias = str | int | None

# Anything beyond ASCII is part of a name, so that no Unicode table decides what parses.
NAME = r"[A-Za-z0-9_\-\u00a1-\u2fff\u3001-\U0010ffff]+"
VARIABLE_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_QUOTED = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_SEGMENT = re.compile(
    rf"\.(?P<name>{NAME})|\[(?:(?P<index>-?[0-9]{{1,9}})|(?P<quoted>{_QUOTED})|\*)\]"
)
_PATH = re.compile(rf'(?:{_QUOTED}|[^"|{{}}])*')
_MARK = re.compile(
    r"\$\$\{|\\\{\{|\$\{(?P<variable>" + VARIABLE_NAME + r")\}|\$\{(?!\{)|\{\{(?!\{)"
)
# For a search of text that is not parsed as a template.
VARIABLE_USE = re.compile(r"(?<!\$)\$\{(\w+)\}")
_PATH_FORMS = 'Write a path such as {{ a.b }}, {{ a[0] }}, {{ a[*].b }} or {{ a["odd key"] }}.'
_PLACEHOLDER_FORMS = f"{_PATH_FORMS} For literal braces, write \\{{{{."

_FILTER_FORMS = {
    "json": "json",
    "parse": "parse",
    "length": "length",
    "join": "join(', ')",
    "default": "default('none')",
}
_FILTER_NAME = re.compile(r"\|\s*(\w*)\s*")
_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*["]"""
_ARGUMENT = re.compile(rf"""\(\s*+(?P<literal>{_TEXT}|[^()'"|]*+)\s*\)\s*""", re.DOTALL)
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_EMPTY = re.compile(r"\[\s*\]|\{\s*\}")
_WORDS = {"true": True, "false": False, "null": None, "none": None}
_ESCAPE = re.compile(
    r"""\\(?:[\\'"nrtbf]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})"""
)


@dataclass(frozen=True)
class Placeholder:
    """A parsed `{{ path | filter }}`.

    `rooted` is true when the path was written from `$`. A `None` segment is `[*]`.
    """

    segments: tuple[Segment, ...]
    rooted: bool = False
    filters: tuple[Filter, ...] = ()


@dataclass(frozen=True)
class VariableName:
    """A parsed `${VAR}`."""

    name: str


Part: TypeAlias = str | Placeholder | VariableName


class TemplateError(Exception):
    """A mistake in a template, at `offset` in its text."""

    def __init__(self, cause: str, fix: str, offset: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.fix = fix
        self.offset = offset


def parse_template(text: str, *, prose: bool = False) -> list[Part]:
    """Splits text into literals, placeholders and variables. Raises TemplateError.

    In `prose`, a `${` that begins no variable is text. Elsewhere it is a mistake.
    """
    parts: list[Part] = []
    position = 0
    while mark := _MARK.search(text, position):
        _append(parts, text[position : mark.start()])
        position = mark.end()
        if mark["variable"]:
            parts.append(VariableName(mark["variable"]))
        elif mark[0] == "{{":
            placeholder, position = _placeholder(text, mark.start())
            parts.append(placeholder)
        elif mark[0] != "${":
            _append(parts, mark[0][1:])
        elif prose:
            _append(parts, mark[0])
        else:
            fix = "Write ${NAME}, and any default under `env`. For a literal ${, write $${."
            raise TemplateError("A `${` begins no variable.", fix, mark.start())
    _append(parts, text[position:])
    return parts


def parse_path(text: str) -> Placeholder:
    """Parses a path that is written without its braces."""
    text = text.strip()
    rooted = text.startswith(("$", "["))
    rest = text.removeprefix("$") if rooted else f".{text}"
    segments: list[Segment] = []
    position = 0
    while position < len(rest):
        segment = _SEGMENT.match(rest, position)
        if segment is None:
            raise TemplateError("This is not a path.", _PATH_FORMS)
        if segment["index"]:
            segments.append(int(segment["index"]))
        else:
            segments.append(
                str(json.parse(segment["quoted"])) if segment["quoted"] else segment["name"]
            )
        position = segment.end()
    return Placeholder(tuple(segments), rooted)


def parse_expression(text: str) -> Placeholder:
    """Parses a path and its filters, written with braces or without. Raises TemplateError."""
    parts = parse_template(text if text.startswith("{{") else f"{{{{ {text} }}}}")
    if len(parts) != 1 or not isinstance(parts[0], Placeholder):
        raise TemplateError("A placeholder must stand alone here.", "Remove the text beside it.")
    return parts[0]


def _placeholder(text: str, start: int) -> tuple[Placeholder, int]:
    written = _PATH.match(text, start + 2)
    assert written is not None, "the pattern also matches nothing"
    position = written.end()
    filters = []
    while name := _FILTER_NAME.match(text, position):
        argument = _ARGUMENT.match(text, name.end())
        filters.append(_filter(name, argument))
        position = (argument or name).end()
    if not text.startswith("}}", position):
        if filters and "}}" in text[position:]:
            fix = "Only `|` and another filter may follow. Anything more is a code step."
            raise TemplateError("There is other text after a filter.", fix, start)
        raise TemplateError("A `{{` is not closed by `}}`.", _PLACEHOLDER_FORMS, start)
    try:
        path = parse_path(written[0])
    except TemplateError:
        cause = "What stands between `{{` and `}}` is not a path."
        raise TemplateError(cause, _fix_for(written[0].strip()), start) from None
    return Placeholder(path.segments, path.rooted, tuple(filters)), position + 2


def _fix_for(written: str) -> str:
    """Tells those who come from Dify or Handlebars what to write here."""
    if dify := re.fullmatch(rf"#({NAME}(?:\.{NAME})*)#", written):
        path = "input" if dify[1] == "sys.query" else dify[1]
        return f"Write it without `#`, as in {{{{ {path} }}}}. For literal braces, write \\{{{{."
    if re.match(r"[#/](if|each|unless|with)\b", written):
        return f"A template has no logic, so use a `route`, `each` or code. {_PLACEHOLDER_FORMS}"
    return _PLACEHOLDER_FORMS


def _filter(named: re.Match[str], argument: re.Match[str] | None) -> Filter:
    name, offset = named[1], named.start()
    if name not in _FILTER_FORMS:
        fix = f"The filters are {', '.join(_FILTER_FORMS)}. Anything more is a code step."
        if close := closest(name, _FILTER_FORMS):
            fix = f"Did you mean `{close}`? {fix}"
        raise TemplateError(f"There is no filter `{name}`.", fix, offset)
    fix = f"Write it like `| {_FILTER_FORMS[name]}`."
    if argument is None and named.string.startswith("(", named.end()):
        cause = f"The parentheses after `{name}` do not hold one value, or are not closed."
        raise TemplateError(cause, fix, offset)
    literal = argument["literal"].strip() if argument else ""
    if name == "default":
        return {"kind": "default", "value": _value(literal, offset)}
    if name == "join":
        if literal and literal[0] not in "'\"":
            raise TemplateError("`join` takes a text in quotes.", fix, offset)
        return {"kind": "join", "separator": _unquoted(literal)}
    if literal:
        raise TemplateError(f"`{name}` takes no value.", fix, offset)
    return cast(Filter, name)


def _value(literal: str, offset: int) -> json.Json:
    if literal.startswith(("'", '"')):
        return _unquoted(literal)
    if literal.lower() in _WORDS:
        return _WORDS[literal.lower()]
    if _EMPTY.fullmatch(literal):
        return [] if literal[0] == "[" else {}
    if _NUMBER.fullmatch(literal):
        with contextlib.suppress(json.JsonError):
            return json.parse(literal)
    fix = "Give it a text in quotes, a number, true, false, null, [] or {}."
    raise TemplateError("`default` takes one fixed value.", fix, offset)


def _unquoted(literal: str) -> str:
    """The text between the quotes. As in Jinja, a backslash that begins no escape stays."""
    text = _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), literal[1:-1])
    return well_formed(text)


def _append(parts: list[Part], text: str) -> None:
    if parts and isinstance(parts[-1], str):
        parts[-1] += text
    elif text:
        parts.append(text)
