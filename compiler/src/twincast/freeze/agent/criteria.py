"""The judge's criteria. A new kind is a function here and a line in `CRITERION_KINDS`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from twincast_runtime.spec import Criterion

from ...diagnostics import suggest
from ...source import judge as source
from ...source.document import KeyPath
from ..base.context import Context
from ..base.frozen_text import freeze_text
from ..base.templates import ordered_json
from ..base.toolbox import Toolbox
from ..code import freeze_code
from ..code.arguments import ByPosition
from ..regex.written import check_pattern
from ..schema.written import freeze_schema


@dataclass(frozen=True)
class JudgedWorkflow:
    """What criteria need to know of the workflow whose answers they judge."""

    toolbox: Toolbox
    output_kind: str


class CriterionKind(NamedTuple):
    """How one kind of criterion is read and frozen.

    `freeze` returns the criterion's `reason` and the members that its kind adds.
    """

    entry: type[source.CriterionEntry]
    freeze: Callable[[Context, Any, KeyPath, JudgedWorkflow], dict[str, Any]]


def freeze_criterion(
    context: Context, name: str, at: KeyPath, judged: JudgedWorkflow
) -> Criterion | None:
    key = context.kind_of(at, CRITERION_KINDS)
    entry = context.read(CRITERION_KINDS[key].entry, at) if key else None
    if key is None or entry is None:
        return None
    contract = {"name": name, "kind": key, "weight": entry.weight, "required": entry.required}
    members = CRITERION_KINDS[key].freeze(context, entry, (*at, key), judged)
    return cast(Criterion, contract | members)


def _matches(
    context: Context, entry: source.MatchesEntry, at: KeyPath, _: JudgedWorkflow
) -> dict[str, Any]:
    reason = f"The answer must contain a match for the regular expression {entry.matches}"
    return {"reason": reason, **_pattern(context, entry.matches, entry, at)}


def _not_matches(
    context: Context, entry: source.NotMatchesEntry, at: KeyPath, _: JudgedWorkflow
) -> dict[str, Any]:
    reason = f"The answer must contain no match for the regular expression {entry.not_matches}"
    return {"reason": reason, **_pattern(context, entry.not_matches, entry, at)}


def _pattern(
    context: Context, pattern: str, entry: source.PatternEntry, at: KeyPath
) -> dict[str, Any]:
    flags = check_pattern(context, pattern, entry.ignore_case, at, guard=False)
    return {"pattern": pattern, "flags": flags}


def _schema(
    context: Context, entry: source.SchemaEntry, at: KeyPath, judged: JudgedWorkflow
) -> dict[str, Any]:
    schema = freeze_schema(context, entry.json_schema, at)
    is_about_text = isinstance(schema, dict) and schema.get("type") == "string"
    subject = "The answer must match" if is_about_text else "The answer must be JSON that matches"
    return {
        "reason": f"{subject} this JSON Schema: {ordered_json(schema)}",
        "schema": schema,
        "parse": judged.output_kind == "text" and not is_about_text,
    }


def _used_tool(
    context: Context, entry: source.UsedToolEntry, at: KeyPath, judged: JudgedWorkflow
) -> dict[str, Any]:
    judged.toolbox.check_reference(context, entry.used_tool, at)
    if entry.used_tool in judged.toolbox.withheld:
        cause = f"`{entry.used_tool}` is a renderer, which runs only after the answer is judged."
        context.report(at, "conflicting-keys", cause, "Name the tool that gives the rows.")
    reason = f"Call the tool {entry.used_tool} and base the answer on its result."
    return {"reason": reason, "tool": entry.used_tool}


def _cites(
    context: Context, entry: source.CitesEntry, at: KeyPath, judged: JudgedWorkflow
) -> dict[str, Any]:
    retrievers = [
        name for name, tool in judged.toolbox.tools.items() if tool.traits.gives == "hits"
    ]
    tools = [name for name in retrievers if entry.cites in (True, name)]
    if not tools and not judged.toolbox.rejected:
        fix = suggest(str(entry.cites), retrievers, otherwise="Declare a tool with `rag`.")
        context.report(at, "unknown-tool", "`cites` names no `rag` tool.", fix)
    reason = f"Search with {' or '.join(tools)}, and name the source of a passage that it returned."
    return {"reason": reason, "tools": tools}


def _code(
    context: Context,
    entry: source.PythonEntry | source.JavaScriptEntry,
    at: KeyPath,
    _: JudgedWorkflow,
) -> dict[str, Any]:
    code = freeze_code(context, entry, at, ByPosition(["output", "input"]))
    if entry.reason is not None:
        reason = freeze_text(context, entry.reason, (*at[:-1], "reason"))
    else:
        shown = code["source"] if code else ""
        reason = f"The answer must satisfy `main`, which gets it as its first argument:\n{shown}"
    return {"reason": reason.strip(), "code": code}


def _rubric(
    context: Context, entry: source.RubricEntry, at: KeyPath, _: JudgedWorkflow
) -> dict[str, Any]:
    rubric = freeze_text(context, entry.rubric, at).strip()
    return {"reason": f"The answer falls short of this: {rubric}", "rubric": rubric}


# By the key that marks an entry as being of the kind.
CRITERION_KINDS: dict[str, CriterionKind] = {
    "matches": CriterionKind(source.MatchesEntry, _matches),
    "not_matches": CriterionKind(source.NotMatchesEntry, _not_matches),
    "schema": CriterionKind(source.SchemaEntry, _schema),
    "used_tool": CriterionKind(source.UsedToolEntry, _used_tool),
    "cites": CriterionKind(source.CitesEntry, _cites),
    "python": CriterionKind(source.PythonEntry, _code),
    "javascript": CriterionKind(source.JavaScriptEntry, _code),
    "rubric": CriterionKind(source.RubricEntry, _rubric),
}
