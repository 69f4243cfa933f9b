"""The `guards` section. A new guard is a function here and a line in `GUARD_KINDS`."""

from __future__ import annotations

from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, TypeVar, cast, get_args

from twincast_runtime.spec import Condition, Guard, Redactor

from ...diagnostics import suggest
from ...source import guards as source
from ...source.document import KeyPath
from ..base.context import Context
from ..base.frozen_text import freeze_text
from ..base.scopes import RUN_SCHEMA, Scope
from ..base.templates import TemplateSite
from ..base.toolbox import Toolbox
from ..regex.written import check_pattern
from ..schema.conditions import ALWAYS, freeze_condition
from .redactors import REDACTORS

Item = TypeVar("Item")

_TOOL_POINTS = ("tool_args", "tool_result")


class GuardKind(NamedTuple):
    """How one kind of guard is read and frozen.

    `freeze` gets the key path of the whole entry, and returns the members that its kind adds.
    """

    entry: type[source.AnyToolEntry | source.OneToolEntry]
    freeze: Callable[[Context, Any, KeyPath, Toolbox], dict[str, Any]]


def freeze_guards(context: Context, toolbox: Toolbox) -> list[Guard]:
    guards = []
    for index in range(len(context.section("guards") or [])):
        at = ("guards", index)
        key = context.kind_of(at, GUARD_KINDS)
        entry: Any = context.read(GUARD_KINDS[key].entry, at) if key else None
        if key is None or entry is None:
            continue
        covered = _covered_tools(context, entry, at, toolbox)
        when = _condition(context, entry, at, toolbox)
        members = GUARD_KINDS[key].freeze(context, entry, at, toolbox)
        for tool in covered:
            # A guard that waits for one of its entry's tools must let that one run.
            if tool != entry.tool and tool in members.get("tools", ()):
                continue
            name = f"guards[{index}]" if tool == entry.tool else f"guards[{index}].{tool}"
            contract = {"name": name, "kind": key, "tool": tool, "when": when}
            guards.append(cast(Guard, contract | members))
    return guards


def _covered_tools(context: Context, entry: Any, at: KeyPath, toolbox: Toolbox) -> list[str | None]:
    """The engines know only guards of one tool or of all, so each tool of an entry gets one."""
    narrowing = [key for key in ("only", "except", "read_only") if context.has((*at, key))]
    if entry.tool in toolbox.groups and (narrowing or entry.tool not in toolbox.tools):
        return [*_chosen_tools(context, entry, at, toolbox)]
    if entry.tool is not None:
        toolbox.check_reference(context, entry.tool, (*at, "tool"))
    for key in narrowing:
        cause = f"`{key}` chooses among the tools of an `mcp` or `openapi` entry."
        fix = f"Name such an entry under `tool`, or remove `{key}`."
        context.report((*at, key), "conflicting-keys", cause, fix)
    return [entry.tool]


def _chosen_tools(context: Context, entry: Any, at: KeyPath, toolbox: Toolbox) -> list[str]:
    names = toolbox.groups[entry.tool]
    wanted = _each(entry.only or "*", (*at, "only"))
    unwanted: list[tuple[str, KeyPath]] = _each(entry.excepted or [], (*at, "except"))
    for glob, glob_at in wanted if names else ():
        # A wildcard may be meant for tools that the server has yet to get.
        if "*" not in glob and not any(_matches(name, glob) for name in names):
            cause = f"`{entry.tool}` has no tool `{glob}`, so that name guards nothing."
            fix = suggest(glob, names, otherwise="Remove it.")
            context.report(glob_at, "unknown-tool", cause, fix, "warning")
    return [
        name
        for name in names
        if any(_matches(name, glob) for glob, _ in wanted)
        and not any(_matches(name, glob) for glob, _ in unwanted)
        and entry.read_only in (None, toolbox.tools[name].read_only)
    ]


def _matches(name: str, glob: str) -> bool:
    return fnmatchcase(name.lower(), glob.lower())


def _condition(context: Context, entry: Any, at: KeyPath, toolbox: Toolbox) -> Condition:
    if entry.when is None:
        return ALWAYS
    if entry.tool is None:
        cause = "`when` tests the arguments of a tool, and this guard names none."
        context.report((*at, "when"), "conflicting-keys", cause, "Add `tool`, or remove `when`.")
    tool = toolbox.tools.get(entry.tool)
    scope = Scope({"$": tool.input_schema if tool else {}, "run": RUN_SCHEMA})
    return freeze_condition(context, entry.when, TemplateSite((*at, "when"), scope))


def _deny(context: Context, entry: source.DenyEntry, at: KeyPath, _: Toolbox) -> dict[str, Any]:
    flags = check_pattern(context, entry.deny, entry.ignore_case, (*at, "deny"), guard=True)
    return {"check": _points(context, entry, at), "pattern": entry.deny, "flags": flags}


def _redact(context: Context, entry: source.RedactEntry, at: KeyPath, _: Toolbox) -> dict[str, Any]:
    items = _each(entry.redact, (*at, "redact"))
    redactors: list[Redactor] = []
    for item, item_at in items:
        if isinstance(item, source.RedactPattern):
            ignore_case = item.ignore_case or entry.ignore_case
            flags = check_pattern(
                context, item.pattern, ignore_case, (*item_at, "pattern"), guard=True
            )
            text = freeze_text(context, item.replacement, (*item_at, "replacement"))
            redactors.append(
                Redactor(pattern=item.pattern, flags=flags, luhn=False, replacement=text)
            )
        elif item not in REDACTORS:
            fix = f"{suggest(str(item), REDACTORS)} For your own, write `{{pattern: '…'}}`."
            context.report(item_at, "unknown-redactor", f"There is no redactor `{item}`.", fix)
    redactors += [
        each for name, each in REDACTORS.items() if any(name == item for item, _ in items)
    ]
    return {"check": _points(context, entry, at), "redactors": redactors}


def _only_after(
    context: Context, entry: source.OnlyAfterEntry, at: KeyPath, toolbox: Toolbox
) -> dict[str, Any]:
    names = _each(entry.only_after, (*at, "only_after"))
    for name, name_at in names:
        toolbox.check_reference(context, name, name_at)
        if name == entry.tool and entry.when is None:
            cause = f"`{name}` would wait for itself, and so never run."
            context.report(name_at, "conflicting-keys", cause, "Name another tool.")
    return {"tools": [name for name, _ in names]}


def _points(context: Context, entry: source.TextEntry, at: KeyPath) -> list[str]:
    allowed = get_args(source.Point) if entry.tool is None else _TOOL_POINTS
    if entry.check is None:
        return list(allowed)
    points: list[tuple[source.Point, KeyPath]] = _each(entry.check, (*at, "check"))
    for point, point_at in points:
        if point not in allowed:
            cause = f"A guard with `tool` does not see the {point}."
            context.report(point_at, "conflicting-keys", cause, "Make it a guard of its own.")
    return [point for point, _ in points]


def _each(value: Item | list[Item], at: KeyPath) -> list[tuple[Item, KeyPath]]:
    """The items with their key paths, where a list of one may be written as that one."""
    if isinstance(value, list):
        return [(item, (*at, index)) for index, item in enumerate(value)]
    return [(value, at)]


# By the key that marks an entry as being of the kind.
GUARD_KINDS: dict[str, GuardKind] = {
    "deny": GuardKind(source.DenyEntry, _deny),
    "redact": GuardKind(source.RedactEntry, _redact),
    "only_after": GuardKind(source.OnlyAfterEntry, _only_after),
    "max_calls": GuardKind(source.MaxCallsEntry, lambda _, entry, *__: {"limit": entry.max_calls}),
    "max_repeats": GuardKind(
        source.MaxRepeatsEntry, lambda _, entry, *__: {"limit": entry.max_repeats}
    ),
    "approve": GuardKind(source.ApproveEntry, lambda *_: {}),
}
