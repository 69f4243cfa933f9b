"""Turns the author's text and JSON into the templates that an engine evaluates."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias, cast

from twincast_runtime.spec import (
    Filter,
    ObjectTemplate,
    PathTemplate,
    Template,
    TextTemplate,
    ValueTemplate,
    Variable,
    VerbatimTemplate,
)
from twincast_runtime.values.json import sorted_keys

from ...diagnostics import closest
from ...source.document import KeyPath
from ...source.mistakes import spell, unknown_key
from ...source.surprises.values import changed_number
from ...source.templates import (
    Part,
    Placeholder,
    Segment,
    TemplateError,
    VariableName,
    parse_expression,
    parse_template,
)
from .comparisons import doubt_constants
from .context import Context, VariableUse
from .credentials import names_credential, password_follows, report_credential
from .filters import filtered_types, name_of, spell_types
from .frozen_text import freeze_text, report_variable
from .lookalikes import Names, find_bare_path, find_lookalikes
from .scopes import Scope

Encoding: TypeAlias = Literal["none", "base", "percent", "json"]
FrozenPart: TypeAlias = str | PathTemplate | Variable

_EACH_KEYS = ("each", "value")


@dataclass(frozen=True)
class TemplateSite:
    """Where a template stands in the file, and what it may use there.

    Without an `encoding`, it may use no variable. With `credential`, a literal is a mistake and a
    variable becomes secret.
    """

    at: KeyPath
    scope: Scope = field(default_factory=Scope)
    encoding: Encoding | None = None
    credential: bool = False
    process_only: str | None = None

    def member(self, name: str) -> TemplateSite:
        is_sent = self.encoding is not None
        return replace(self, at=(*self.at, name), credential=is_sent and names_credential(name))

    def item(self, index: int) -> TemplateSite:
        return replace(self, at=(*self.at, index))


def constant(value: Any) -> ValueTemplate:
    return {"kind": "value", "value": value}


def path(*segments: Segment) -> PathTemplate:
    return {"kind": "path", "steps": list(segments), "filters": []}


def text(parts: Sequence[FrozenPart]) -> TextTemplate:
    joined: list[FrozenPart] = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += part
        elif part:
            joined.append(part)
    return {"kind": "text", "parts": joined}


def object_of(members: Mapping[str, Template]) -> ObjectTemplate:
    return {"kind": "object", "members": [(name, members[name]) for name in sorted_keys(members)]}


def ordered_json(value: Any) -> str:
    """Compact JSON text that keeps the author's order."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def verbatim(value: Any) -> VerbatimTemplate:
    return {"kind": "verbatim", "json": constant(ordered_json(value))}


def sentence(wording: str) -> TextTemplate:
    """The template for one of the compiler's own sentences, in which every name is a root."""
    parts: list[FrozenPart] = []
    for part in parse_template(wording):
        if isinstance(part, Placeholder):
            parts.append({"kind": "path", "steps": [*part.segments], "filters": [*part.filters]})
        else:
            assert isinstance(part, str), "the compiler's sentences hold no variable"
            parts.append(part)
    return text(parts)


def paths_in(frozen: Any) -> Iterator[list[Segment]]:
    """The segments of every path in a template or a condition, or in any structure of them."""
    return (template["steps"] for template in _path_templates_in(frozen))


def needed_paths_in(frozen: Any) -> Iterator[list[Segment]]:
    """Like `paths_in`, without the paths that have a `default` and so can do without a value."""
    for template in _path_templates_in(frozen):
        if "default" not in map(name_of, template["filters"]):
            yield template["steps"]


def _path_templates_in(frozen: Any) -> Iterator[PathTemplate]:
    if isinstance(frozen, list | tuple):
        for item in frozen:
            yield from _path_templates_in(item)
    elif isinstance(frozen, dict) and frozen.get("kind") == "path":
        yield cast(PathTemplate, frozen)
    elif isinstance(frozen, dict) and frozen.get("kind") == "test":
        yield frozen["at"]
        yield from (operand["value"] for operand in frozen.get("operands", ()))
    elif isinstance(frozen, dict) and frozen.get("kind") != "value":
        yield from _path_templates_in(list(frozen.values()))


def parse(context: Context, source: str, site: TemplateSite) -> list[Part] | None:
    try:
        parts = parse_template(source, prose=site.encoding is None)
    except TemplateError as error:
        context.report(site.at, "template-syntax", error.cause, error.fix)
        return None
    names = Names(site.scope, context.variable_names, site.encoding is not None)
    found = [] if _is_script(context, site.at) else list(find_lookalikes(source, names))
    node = context.document.node(site.at)
    if node and node.written and not node.written.style:
        found += find_bare_path(source, site.at[-1], names)
    context.doubt_text(site.at, source, found)
    return parts


def _is_script(context: Context, at: KeyPath) -> bool:
    """In `command: [sh, -c, SCRIPT]`, the shell fills in `$NAME`."""
    *command, index = at
    before = (
        context.document.node((*command, index - 1)) if isinstance(index, int) and index else None
    )
    return before is not None and before.typed in ("-c", "-lc", "/c", "-Command")


def freeze_json(context: Context, value: Any, site: TemplateSite) -> Template:
    """Freezes any JSON value whose strings are templates. `{each, value}` maps over a list."""
    if isinstance(value, str):
        return freeze_field(context, value, site)
    if isinstance(value, list):
        items = [freeze_json(context, item, site.item(index)) for index, item in enumerate(value)]
        return {"kind": "array", "items": items}
    if isinstance(value, dict) and "each" in value and closest("value", value):
        return _freeze_each(context, value, site)
    if isinstance(value, dict):
        return object_of(freeze_members(context, value, site))
    if site.credential and value is not None and not isinstance(value, bool):
        report_credential(context, site.at)
    elif (node := context.document.node(site.at)) and (found := changed_number(site.at, node)):
        context.doubt(site.at, found.code, f"{spell(site.at)} {found.cause}", found.fix)
    return constant(value)


def freeze_members(
    context: Context, value: dict[str, Any], site: TemplateSite
) -> dict[str, Template]:
    members = {}
    for key, member in value.items():
        check_name_is_fixed(context, site.member(key))
        members[key] = freeze_json(context, member, site.member(key))
    return members


def check_name_is_fixed(context: Context, member: TemplateSite) -> None:
    if "{{" in str(member.at[-1]) or "${" in str(member.at[-1]):
        cause = f"{spell(member.at)} has a placeholder in its key, where none is filled in."
        context.report(member.at, "template-syntax", cause, "Write a fixed key.")


def freeze_field(context: Context, source: str, site: TemplateSite) -> Template:
    return freeze_parsed_field(context, parse(context, source, site) or [], site)


def freeze_parsed_field(context: Context, parts: Sequence[Part], site: TemplateSite) -> Template:
    """Freezes the parts of one string. A placeholder that stands alone keeps its value's type."""
    literals = [part for part in parts if isinstance(part, str)]
    if len(literals) == len(parts):
        if site.credential and any(literals):
            report_credential(context, site.at)
        return constant("".join(literals))
    if len(parts) == 1 and isinstance(parts[0], Placeholder):
        return freeze_path(context, parts[0], site)
    return text(freeze_parts(context, parts, site))


def freeze_parts(context: Context, parts: Sequence[Part], site: TemplateSite) -> list[FrozenPart]:
    frozen: list[FrozenPart] = []
    before = ""
    for part in parts:
        if isinstance(part, Placeholder):
            frozen.append(freeze_path(context, part, site))
        elif isinstance(part, VariableName):
            is_secret = site.credential or password_follows(before)
            frozen.append(freeze_variable(context, part.name, replace(site, credential=is_secret)))
        else:
            frozen.append(part)
            before += part
    return frozen


def freeze_variable(context: Context, name: str, site: TemplateSite) -> Variable:
    if site.encoding is None:
        report_variable(context, name, site.at)
    else:
        is_base = site.encoding == "base"
        use = VariableUse(name, site.at, site.credential, is_base, site.process_only)
        context.use_variable(use)
    return {"kind": "variable", "name": name, "encoding": site.encoding or "none"}


def freeze_path(context: Context, placeholder: Placeholder, site: TemplateSite) -> PathTemplate:
    try:
        segments = site.scope.resolve(placeholder)
    except TemplateError as error:
        context.report(site.at, "unknown-path", f"In {spell(site.at)}: {error.cause}", error.fix)
        return path("")
    if segments in (["run"], ["run", "now"]):
        context.reads_clock = True
    if segments[:2] == ["run", "files"]:
        context.use_files(site.at)
    try:
        filtered_types(site.scope.schema_at(segments), placeholder.filters)
    except TemplateError as error:
        context.report(site.at, "wrong-type", f"In {spell(site.at)}: {error.cause}", error.fix)
        return path("")
    filters = [_freeze_filter(context, each, site) for each in placeholder.filters]
    return {"kind": "path", "steps": segments, "filters": filters}


def _freeze_filter(context: Context, applied: Filter, site: TemplateSite) -> Filter:
    if isinstance(applied, str):
        return applied
    if applied["kind"] == "join":
        return {**applied, "separator": freeze_text(context, applied["separator"], site.at)}
    value = applied["value"]
    if isinstance(value, str):
        value = freeze_text(context, value, site.at)
    if site.credential and value and value is not True:
        report_credential(context, site.at)
    return {**applied, "value": value}


def types_at(template: PathTemplate, scope: Scope) -> frozenset[str]:
    """The types that the value of a frozen path may have."""
    return filtered_types(scope.schema_at(template["steps"]), template["filters"])


def freeze_bare_path(context: Context, source: Any, site: TemplateSite) -> PathTemplate:
    """Freezes the value of a key that takes nothing but a path, so that braces are optional."""
    cause = f"`{site.at[-1]}` is not a path."
    fix = f"Write a path, such as `{site.at[-1]}: order.items`."
    if isinstance(source, str):
        try:
            frozen = freeze_path(context, parse_expression(source), site)
            if site.at[-1] == "at" and not frozen["filters"]:
                doubt_constants(context, site.at[:-1], site.scope.schema_at(frozen["steps"]))
            return frozen
        except TemplateError as error:
            if "|" in source:
                cause, fix = error.cause, error.fix
    context.report(site.at, "template-syntax", cause, fix)
    return path("")


def freeze_list_path(context: Context, source: Any, site: TemplateSite) -> PathTemplate:
    """Freezes the path of an `each`."""
    over = freeze_bare_path(context, source, site)
    counts_or_joins = not {"length", "join"}.isdisjoint(map(name_of, over["filters"]))
    if counts_or_joins and "array" not in (types := types_at(over, site.scope)):
        cause = f"`each` takes a list, but gets a value of type {spell_types(types)}."
        context.report(site.at, "wrong-type", cause, "Remove the filter.")
    return over


def _freeze_each(context: Context, each: dict[str, Any], site: TemplateSite) -> Template:
    if unknown := [key for key in each if key not in _EACH_KEYS]:
        context.report(*unknown_key((*site.at, unknown[0]), _EACH_KEYS))
        return constant(None)
    over = freeze_list_path(context, each["each"], site.member("each"))
    scope = site.scope.for_items(over["steps"])
    value = freeze_json(context, each["value"], replace(site.member("value"), scope=scope))
    return {"kind": "each", "over": over, "value": value}
