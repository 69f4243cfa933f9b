"""The other values that a condition compares with, as in `minimum: "{{ input.least }}"`.

Lowering moves and copies the parts of a schema. So each placeholder goes through it as a number
that occurs nowhere else, and is then found again.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from twincast_runtime.spec import Operand, PathTemplate
from twincast_runtime.values.condition import placed
from twincast_runtime.values.template import follow

from ...source.document import KeyPath
from ...source.mistakes import spell
from ...source.templates import Placeholder, TemplateError, parse_expression, parse_template
from ..base.context import Context
from ..base.filters import spell_types, types_of
from ..base.templates import TemplateSite, freeze_path, types_at
from ..regex.problems import pattern_problems
from . import keywords
from .written import freeze_texts, lower_written

_NUMBER = {"type": "number"}
_COUNT = {"type": "integer", "minimum": 0}
# What the value must be, for each keyword that can take one.
_SHAPES: dict[str, Any] = {
    "const": True,
    "enum": {"type": "array"},
    "multipleOf": {"type": "number", "exclusiveMinimum": 0},
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), _NUMBER),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), _COUNT),
    **dict.fromkeys(("minContains", "maxContains", "minProperties", "maxProperties"), _COUNT),
}
_HOLDING_TEXT = ("const", "enum", "required", "dependentRequired")


class _Found(NamedTuple):
    """An operand, at its place in the schema as it was written."""

    place: KeyPath
    value: PathTemplate
    shape: Any

    @property
    def is_list(self) -> bool:
        return self.place[-1] == "enum"


def freeze_comparison(
    context: Context, written: dict[str, Any], site: TemplateSite
) -> tuple[Any, list[Operand]]:
    """A condition's schema, with null in the place of each operand, and the operands."""
    search = _Search(context, site)
    search.in_schema(written, ())
    if search.has_refused:
        return {}, []
    schema = freeze_texts(context, written, site.at)
    used = {value for _, value in _leaves(schema)}
    unused = (number for number in itertools.count(1) if number not in used)
    by_number = dict(zip(unused, search.found, strict=False))
    for number, found in by_number.items():
        schema = placed(schema, found.place, [number] if found.is_list else number)
    schema = lower_written(context, schema, site.at)

    operands: list[Operand] = []
    for place, number in list(_leaves(schema)):
        if type(number) is not int or number not in by_number:
            continue
        found = by_number[number]
        target = place[:-1] if found.is_list else place
        if found.is_list and follow(schema, target) != [number]:
            cause = "`nullable` cannot add null to a list that comes from the run."
            fix = "Use `any` with a second condition, `const: null`."
            context.report((*site.at, *found.place), "invalid-condition", cause, fix)
        operands.append({"place": list(target), "value": found.value, "shape": found.shape})
        schema = placed(schema, target, None)
    return schema, operands


class _Search:
    """Finds the placeholders in a schema, and reports those that cannot be operands."""

    def __init__(self, context: Context, site: TemplateSite) -> None:
        self.found: list[_Found] = []
        self.has_refused = False
        self._context = context
        self._site = site

    def in_schema(self, schema: Any, place: KeyPath) -> None:
        if not isinstance(schema, dict):
            if _has_placeholder(schema):
                self._refuse(place, "a schema")
            return
        for keyword, value in schema.items():
            self._in_keyword(keyword, value, (*place, keyword))

    def _in_keyword(self, keyword: str, value: Any, place: KeyPath) -> None:
        if keyword in keywords.SUBSCHEMAS:
            for inner, schema in _subschemas(keyword, value):
                self.in_schema(schema, (*place, *inner))
        elif keyword == "pattern":
            # In a class, such as `[{{a}}]`, braces are a pattern's own.
            if _has_placeholder(value) and pattern_problems(value, guard=False):
                self._refuse(place, "a regular expression")
        elif keyword == "const" and isinstance(value, str):
            self._in_value(value, place)
        elif keyword == "enum" and isinstance(value, list):
            for index, item in enumerate(value):
                self._in_value(item, (*place, index))
        elif keyword in _SHAPES and isinstance(value, str) and "{{" in value:
            self._add(value, place, _SHAPES[keyword])
        elif keyword in keywords.SHAPES and _has_placeholder(value):
            self._refuse(place, f"the value of `{keyword}`")
        elif keyword in _HOLDING_TEXT:
            self._warn_of_text(value, place)

    def _in_value(self, value: Any, place: KeyPath) -> None:
        """Any text is a valid constant, so one that names no value of the run stays text."""
        if not isinstance(value, str) or not value.startswith("{{"):
            self._warn_of_text(value, place)
            return
        try:
            self._site.scope.resolve(parse_expression(value))
        except TemplateError as error:
            self._warn(place, error.cause, error.fix)
        else:
            self._add(value, place, True)

    def _add(self, source: str, place: KeyPath, shape: Any) -> None:
        site = TemplateSite((*self._site.at, *place), self._site.scope)
        try:
            value = freeze_path(self._context, parse_expression(source), site)
        except TemplateError as error:
            self.has_refused = True
            self._context.report(site.at, "template-syntax", error.cause, error.fix)
            return
        types, wanted = types_at(value, site.scope), types_of(shape)
        if types.isdisjoint(wanted):
            cause = (
                f"`{place[-1]}` takes a value of type {spell_types(wanted)}, "
                f"but gets one of type {spell_types(types)}."
            )
            fix = "Correct the path or its schema. `| length` counts, and `| parse` reads a number."
            self._context.report(site.at, "wrong-type", cause, fix)
        self.found.append(_Found(place, value, shape))

    def _refuse(self, place: KeyPath, noun: str) -> None:
        self.has_refused = True
        cause = f"A value of the run cannot become {noun}."
        fix = "Compare with `const`, `enum` or a bound such as `minimum`, or test in a code step."
        self._context.report((*self._site.at, *place), "invalid-condition", cause, fix)

    def _warn_of_text(self, value: Any, place: KeyPath) -> None:
        for inner, leaf in _leaves(value):
            if _has_placeholder(leaf):
                cause = "Only a placeholder that is a whole value to compare with is filled in."
                self._warn((*place, *inner), cause, "Build the value in a `value` node.")

    def _warn(self, place: KeyPath, cause: str, fix: str) -> None:
        at = (*self._site.at, *place)
        cause = f"{spell(at)} is compared as it is written, braces included. {cause}"
        fix = f"{fix} If the braces are meant, write \\{{{{."
        self._context.report(at, "literal-placeholder", cause, fix, "warning")


def _subschemas(keyword: str, value: Any) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(value, list):
        yield from (((index,), item) for index, item in enumerate(value))
    elif isinstance(value, dict) and keyword in keywords.NAMED_SUBSCHEMAS:
        yield from (((name,), member) for name, member in value.items())
    else:
        yield (), value


def _leaves(value: Any, place: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(value, list | dict):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(member, (*place, key))
    else:
        yield place, value


def _has_placeholder(value: Any) -> bool:
    try:
        parts = parse_template(value, prose=True) if isinstance(value, str) else []
    except TemplateError:
        return False
    return any(isinstance(part, Placeholder) for part in parts)
