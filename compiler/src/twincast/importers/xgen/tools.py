"""Converts tool definitions to the `tools` of one workflow file."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from ...freeze.tools.names import MODEL_NAMES, distinct_name, portable_name
from ..base.conversion import Conversion, JsonObject, without_empty
from ..base.fields import Fields
from .http import convert_http
from .services import convert_mcp, convert_rag
from .texts import frozen_text

ConvertNested: TypeAlias = Callable[[Conversion, Fields, Fields], JsonObject]
"""Turns a `call_spec` and the configuration around it into the body of a sub-workflow."""


class ImportedTool(NamedTuple):
    """A tool of the export, under the name that it has in the workflow."""

    name: str
    kind: str
    arguments: JsonObject
    annotations: JsonObject


class Toolset:
    """Builds the `tools` section of one workflow file.

    `entries` is the section. `tools` has what became of each name in the export.
    """

    def __init__(
        self, conversion: Conversion, config: Fields, nested: Mapping[str, ConvertNested]
    ) -> None:
        self.entries: JsonObject = {}
        self.tools: dict[str, ImportedTool] = {}
        self._conversion = conversion
        self._config = config
        self._nested = nested

    def add(self, definition: Fields) -> ImportedTool | None:
        original, kind = definition.get("name", ""), definition.get("call_kind", "noop")
        if kind not in ("http", "rag", "mcp_session", *self._nested):
            self.drop(definition, f"There is no counterpart of the kind `{kind}`.")
            return None
        schema = _schema(definition)
        definition.skip("tags")
        annotations = definition.get("annotations", JsonObject())
        if kind == "mcp_session":
            name = self._add_mcp(original, definition)
        else:
            entry = self._entry(original, kind, definition, schema)
            name = self._store(original, entry | _hints(annotations))
            schema = _arguments(kind, schema)
        if name != original:
            self._conversion.note("changed", definition.path, f"`{original}` is now `{name}`.")
        self.tools[original] = ImportedTool(name, kind, schema, annotations)
        return self.tools[original]

    def drop(self, definition: Fields, reason: str) -> None:
        name = definition.get("name", "")
        self._conversion.note("dropped", definition.path, f"The tool `{name}`. {reason}")
        definition.skip()

    def _entry(self, name: str, kind: str, definition: Fields, schema: JsonObject) -> JsonObject:
        conversion, call = self._conversion, definition.child("call_spec")
        text = frozen_text(conversion, definition.get("description", ""), definition.path)
        entry = without_empty({"description": text})
        if kind == "rag":
            return entry | convert_rag(conversion, call, self._config)
        if kind == "http":
            request = convert_http(conversion, call, schema)
            change = "Arguments are now checked against their schema before a tool is called."
            conversion.note("changed", definition.at("input_schema"), change)
            return entry | {"input_schema": schema, "http": request}
        body = self._nested[kind](conversion, call, self._config)
        return entry | {"workflow": conversion.add_file(name, body)}

    def _store(self, original: str, entry: JsonObject) -> str:
        name = portable_name(original)
        if self.entries.get(name) != entry:
            name = distinct_name(name, [*self.entries, *MODEL_NAMES])
        self.entries[name] = entry
        return name

    def _add_mcp(self, name: str, definition: Fields) -> str:
        """Adds a tool to its session's entry, which all the tools of that session share."""
        call = definition.child("call_spec")
        key = f"{portable_name(call.get('session_id', '') or name)}_server"
        if key in self.entries:
            definition.skip("call_spec")
        else:
            self.entries[key] = {"mcp": {**convert_mcp(self._conversion, call), "tools": []}}
        server = self.entries[key]["mcp"]
        server["tools"] = list(dict.fromkeys([*server["tools"], name]))
        definition.skip("description")
        advice = "Run `twincast lock`. An MCP tool's description and schema come from its server."
        self._conversion.note("todo", definition.path, advice)
        return portable_name(name)


def _schema(definition: Fields) -> JsonObject:
    """A copy of the input schema, whose `properties` and `required` are safe to read and add to."""
    schema = Fields(definition.get("input_schema", JsonObject()), definition.at("input_schema"))
    lists = {"properties": schema.child("properties").members, "required": schema.names("required")}
    others = {key: value for key, value in schema.members.items() if key not in lists}
    return copy.deepcopy({"type": "object", **others, **without_empty(lists)})


def _hints(annotations: JsonObject) -> JsonObject:
    return {"read_only": True} if annotations.get("readOnlyHint") is True else {}


def _arguments(kind: str, schema: JsonObject) -> Any:
    """A tool's schema. Searches and sub-workflows have one argument, whatever the export says."""
    if kind == "http":
        return schema
    name = "query" if kind == "rag" else "input"
    return {"properties": {name: {"type": "string"}}, "required": [name]}
