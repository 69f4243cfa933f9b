"""What a template's path may name, checked against the schemas that are known at its site."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from ...diagnostics import suggest
from ...source.templates import Placeholder, Segment, TemplateError

FILE_SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"type": "string"},
        "name": {"type": "string"},
        "media_type": {"type": "string"},
        "size": {"type": "integer"},
    },
    "required": ["id", "name", "media_type"],
    "additionalProperties": False,
}
FILES_SCHEMA = {"type": "array", "items": FILE_SCHEMA}
RUN_SCHEMA = {
    "type": "object",
    "properties": {"caller": {"type": "string"}, "now": {"type": "string"}, "files": FILES_SCHEMA},
    "required": ["caller", "now", "files"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Scope:
    """The names that a path may start with, each with its schema or `{}` if none is known.

    Any other name is taken for a member of `$`. `hints` say what to write in place of a name that
    is not among them.
    """

    roots: Mapping[str, Any] = field(default_factory=dict)
    hints: Mapping[str, str] = field(default_factory=dict)

    def adding(self, **roots: Any) -> Scope:
        return Scope(ChainMap(roots, cast("dict[str, Any]", self.roots)), self.hints)

    def for_items(self, segments: Sequence[Segment]) -> Scope:
        """This scope with `item` and `index`, for a loop over the list at `segments`."""
        listed = self.schema_at(segments)
        item = listed.get("items", {}) if isinstance(listed, dict) else {}
        return self.adding(item=item, index={"type": "integer"})

    def resolve(self, placeholder: Placeholder) -> list[Segment]:
        """The whole path from a root. Raises TemplateError if it can never have a value."""
        segments = list(placeholder.segments)
        if not self.roots:
            fix = "Write the value itself, or \\{{ for literal braces."
            raise TemplateError("No value of the run is available here.", fix)
        if placeholder.rooted or (segments[0] not in self.roots and "$" in self.roots):
            segments.insert(0, "$")
        if segments[0] not in self.roots:
            fix = self.hints.get(str(segments[0])) or suggest(str(segments[0]), self.roots)
            raise TemplateError(f"There is no `{segments[0]}` here.", fix)
        if segments[:2] == ["run", "state"] and "state" not in properties_of(self.roots["run"]):
            fix = "Declare `state` beside a `graph`, whose nodes read it and may pass it on."
            raise TemplateError("There is no `run.state` here.", fix)
        self.schema_at(segments)
        return segments

    def schema_at(self, segments: Sequence[Segment]) -> Any:
        schema = self.roots.get(str(segments[0]), {})
        for segment in segments[1:]:
            schema = _descend(schema, segment)
        return {"type": "array"} if None in segments else schema

    def is_optional(self, segments: Sequence[Segment]) -> bool:
        """Whether a schema declares some segment of the path without requiring it."""
        schema = self.roots.get(str(segments[0]), {})
        for segment in segments[1:]:
            if segment in properties_of(schema) and segment not in schema.get("required", []):
                return True
            schema = _descend(schema, segment)
        return False


def properties_of(schema: Any) -> dict[str, Any]:
    properties = schema.get("properties") if isinstance(schema, dict) else None
    return properties if isinstance(properties, dict) else {}


def _descend(schema: Any, segment: Segment) -> Any:
    if not isinstance(schema, dict):
        return {}
    needed = "object" if isinstance(segment, str) else "array"
    declared = schema.get("type", needed)
    if isinstance(declared, str) and declared != needed:
        wanted = f"member `{segment}`" if isinstance(segment, str) else "items"
        cause = f"A value of type {declared} has no {wanted}."
        raise TemplateError(cause, f"Shorten the path, or declare the value as an {needed}.")
    if not isinstance(segment, str):
        return {} if "prefixItems" in schema else schema.get("items", {})
    properties = properties_of(schema)
    if segment in properties:
        return properties[segment]
    if schema.get("additionalProperties") is False and "patternProperties" not in schema:
        fix = suggest(segment, properties, otherwise="Declare it under `args` or in the schema.")
        raise TemplateError(f"`{segment}` is not declared.", fix)
    return {}


def closed_object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def is_file_or_files(schema: Any) -> bool:
    inner = schema.get("items", schema) if isinstance(schema, dict) else schema
    return properties_of(inner) == FILE_SCHEMA["properties"]
