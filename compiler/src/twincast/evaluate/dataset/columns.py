"""Reads a table's header: which key each column is for, and what its cells hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from twincast_runtime.spec import Spec

from ...diagnostics import Diagnostic, Severity, closest
from ...freeze.agent.criteria import CRITERION_KINDS
from ...verify.scenario import Expectation, ToolReply
from .keys import KEYS, among, meant_key, plain
from .rows import Row
from .versions import Versions

Holds = Literal[
    "text", "number", "value", "structure", "list", "texts", "paths", "code", "criteria"
]
"""A `value` is a scalar or JSON. A `structure` may also be a block of YAML."""

_TEXT_OF_A_CRITERION = ("rubric", "matches", "not_matches", "used_tool", "reason")
_TEXT_OF_A_REPLY = ("text", "error", "fault")
_OF_A_CRITERION = {
    field.alias or name
    for kind in CRITERION_KINDS.values()
    for name, field in kind.entry.model_fields.items()
}
_OF_A_REPLY = [field.alias or name for name, field in ToolReply.model_fields.items()]


class Column(NamedTuple):
    path: tuple[str, ...]
    holds: Holds


def read_header(
    header: Row, versions: Versions, file: str
) -> tuple[dict[int, Column], list[Diagnostic]]:
    """The columns that are read, by index, and what is wrong with the header."""
    columns: dict[int, Column] = {}
    found: list[Diagnostic] = []
    unknown: list[str] = []
    meant: list[str] = []

    def report(code: str, cause: str, fix: str, severity: Severity = "error") -> None:
        found.append(Diagnostic(code, file, header.line, 1, cause, fix, severity))

    for at, name in enumerate(cell.text for cell in header.cells):
        path = _path(name, versions)
        if not name or path[0] == "note":
            continue
        if path in (column.path for column in columns.values()):
            cause = f"Two columns are named `{name}`."
            report("duplicate-key", cause, "Remove or rename one of the two.")
        elif member := _meant_member(path, versions.new):
            meant.append(path[0])
            cause = f"The column `{name}` is not in the workflow's schema."
            report("unknown-column", cause, f"Did you mean `{member}`?")
        elif path[0] in KEYS:
            columns[at] = Column(path, _holds(path, versions.new))
        elif key := _meant_column(path, versions):
            meant.append(key.partition(".")[0])
            fix = f"Rename it to `{key}`. If it is only a remark, name it `note.{name}`."
            report("unknown-column", f"The column `{name}` is not a key of a case.", fix)
        else:
            unknown.append(f"`{name[:40]}`")
    if "input" not in (*meant, *(column.path[0] for column in columns.values())):
        names = ", ".join(f"`{cell.text[:40]}`" for cell in header.cells[:10] if cell.text)
        cause = f"The table has no column `input`. Its header seems to be {names}."
        report("missing-key", cause, "Name the columns in a row above the cases: input, expected.")
    elif unknown:
        cause = f"These columns are not keys of a case, and are not read: {', '.join(unknown)}."
        fix = f"Begin a remark's name with `note.`. The keys are: {', '.join(KEYS)}."
        report("unknown-column", cause, fix, "warning")
    return columns, found


def _path(name: str, versions: Versions) -> tuple[str, ...]:
    head, *rest = (part.strip() for part in name.strip().removesuffix(".").split("."))
    path: tuple[str, ...] = (plain(head) if plain(head) in KEYS else head,)
    for part in rest:
        path = (*path, among(part, _names_under(path, versions)))
    return path


def _names_under(path: tuple[str, ...], versions: Versions) -> Iterable[str]:
    if (schemas := _schemas_at(path, versions.new)) is not None:
        return [name for schema in schemas for name in schema.get("properties", {})]
    match path:
        case ("expect",):
            return Expectation.model_fields
        case ("criteria", _):
            return _OF_A_CRITERION
        case ("tools",):
            return versions.tools
        case ("tools", _):
            return _OF_A_REPLY
    return ()


def _meant_member(path: tuple[str, ...], spec: Spec) -> str | None:
    """The column that one such as `input.zipp` misspells."""
    schemas = _schemas_at(path[:-1], spec) or []
    names = [name for schema in schemas for name in schema.get("properties", {})]
    guess = None if path[-1] in names else closest(path[-1], names)
    return ".".join((*path[:-1], guess)) if guess else None


def _meant_column(path: tuple[str, ...], versions: Versions) -> str | None:
    for key in ("input", "expected"):
        names = list(_names_under((key,), versions))
        if among(path[0], names) in names:
            return ".".join((key, among(path[0], names), *path[1:]))
    meant = meant_key(path[0])
    # Whether it is read as `note` or not at all, a remark changes nothing.
    return ".".join((meant, *path[1:])) if meant and meant != "note" else None


def _holds(path: tuple[str, ...], spec: Spec) -> Holds:
    if (schemas := _schemas_at(path, spec)) is not None:
        types = _types(schemas)
        if types == {"array"}:
            items = [each for schema in schemas for each in _options(schema.get("items"), {})]
            return "texts" if _types(items) == {"string"} else "list"
        if types == {"string"}:
            return "text"
        if types and types <= {"number", "integer"}:
            return "number"
        return "structure" if types == {"object"} else "value"
    match path:
        case ("id" | "caller" | "now",) | ("expect", "stop_reason"):
            return "text"
        case ("files",) | ("tools", _, "file"):
            return "paths"
        case ("approve",):
            return "list"
        case ("expect", "tools_used"):
            return "texts"
        case ("criteria",):
            return "criteria"
        case ("criteria", name):
            return "text" if name in CRITERION_KINDS else "criteria"
        case ("criteria", _, "python" | "javascript"):
            return "code"
        case ("criteria", _, key) if key in _TEXT_OF_A_CRITERION:
            return "text"
        case ("tools", _, key) if key in _TEXT_OF_A_REPLY:
            return "text"
        case (_,) | ("tools", _) | ("criteria", _, "schema"):
            return "structure"
        case ("expect", key) if key != "error":
            return "structure"
    return "value"


def _schemas_at(path: tuple[str, ...], spec: Spec) -> list[dict[str, Any]] | None:
    """The schemas that a part of the input or the output may meet. None for any other key."""
    match path:
        case ("input", *names):
            root = spec["input_schema"]
        case ("expected", *names) | ("expect", "final_output", *names):
            root = spec["output_schema"]
        case _:
            return None
    schemas = _options(root, root)
    for name in names:
        members = (
            each.get("properties", {}).get(name, each.get("additionalProperties"))
            for each in schemas
        )
        schemas = [option for member in members for option in _options(member, root)]
    return schemas


def _options(schema: Any, root: Any, depth: int = 0) -> list[dict[str, Any]]:
    """A schema with all that it refers to or is combined from."""
    if not isinstance(schema, dict) or depth > 8:
        return []
    inner = [each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, [])]
    if "$ref" in schema:
        target = root
        for key in schema["$ref"].split("/")[1:]:
            target = target.get(key) if isinstance(target, dict) else None
        inner.append(target)
    return [schema, *(each for part in inner for each in _options(part, root, depth + 1))]


def _types(schemas: list[dict[str, Any]]) -> set[str]:
    """But for null, which an empty cell comes closest to."""
    types: set[str] = set()
    for schema in schemas:
        named = schema.get("type", [])
        types.update([named] if isinstance(named, str) else named)
        values = [schema["const"]] if "const" in schema else schema.get("enum", [])
        types.update("string" if isinstance(each, str) else "other" for each in values if each)
    return types - {"null"}
