"""The JSON Schemas of a workflow file, for editors, and of a snapshot.

To write them again after a change: `python -m twincast.freeze.file_schemas shared-fixtures`.
"""

from __future__ import annotations

import functools
import json
import operator
import sys
from collections.abc import Iterable
from pathlib import Path
from types import GenericAlias
from typing import Any

from pydantic import Field, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from ..source.graph import GraphSection
from ..source.judge import JudgeSection
from ..source.workflow import WorkflowFile
from .agent.criteria import CRITERION_KINDS
from .graph.nodes import NODE_KINDS
from .providers import PROVIDERS
from .spec.shape import snapshot_shape
from .tools import TOOL_KINDS
from .workflow.guards import GUARD_KINDS


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class _ForEditors(_WithoutTitles):
    """Generates a schema that accepts what the compiler accepts as text."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        """An editor reads `limit: 10` as a number, where the compiler takes the typed text."""
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}


def workflow_schema() -> dict[str, Any]:
    model = _any_of(provider.block for provider in PROVIDERS.values())
    tools = _mapping_of(kind.entry for kind in TOOL_KINDS.values())
    criteria = _mapping_of(kind.entry for kind in CRITERION_KINDS.values())
    judge = _retyped(JudgeSection, model=model, criteria=criteria)
    nodes = {key: kind.entry for key, kind in NODE_KINDS.items()}
    nodes["prompt"] = _retyped(nodes["prompt"], judge=judge)
    graph = _retyped(GraphSection, nodes=_mapping_of(nodes.values()))
    guards = GenericAlias(list, _any_of(kind.entry for kind in GUARD_KINDS.values()))
    workflow = _retyped(
        WorkflowFile, model=model, tools=tools, guards=guards, judge=judge, graph=graph
    )
    schema = workflow.model_json_schema(schema_generator=_ForEditors)
    schema["oneOf"] = [{"required": ["model", "prompt"]}, {"required": ["graph"]}]
    _complete_model_blocks(schema["$defs"])
    _complete_nodes(schema["$defs"])
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema, "title": "twincast workflow"}


def snapshot_schema() -> dict[str, Any]:
    schema = _WithoutTitles().generate(snapshot_shape())
    return {"$schema": GenerateJsonSchema.schema_dialect, "title": "twincast snapshot", **schema}


def schema_files() -> dict[str, str]:
    schemas = {"workflow.schema.json": workflow_schema(), "snapshot.schema.json": snapshot_schema()}
    return {name: json.dumps(schema, indent=2) + "\n" for name, schema in schemas.items()}


def _complete_model_blocks(definitions: dict[str, Any]) -> None:
    """Requires `provider`, and lets `fallback` list blocks that have no `fallback` themselves."""
    names = [provider.block.__name__ for provider in PROVIDERS.values()]
    any_fallback = {"anyOf": [{"$ref": f"#/$defs/{name}AsFallback"} for name in names]}
    for name in names:
        block = definitions[name]
        block["required"].insert(0, "provider")
        properties = {key: each for key, each in block["properties"].items() if key != "fallback"}
        definitions[f"{name}AsFallback"] = {**block, "properties": properties}
        block["properties"]["fallback"]["items"] = any_fallback


def _complete_nodes(definitions: dict[str, Any]) -> None:
    """A block holds a graph again, and a node's model may have only the keys that differ."""
    definitions["BlockNodeEntry"]["properties"]["graph"] = {"$ref": "#/$defs/GraphSection"}
    blocks = [definitions[provider.block.__name__] for provider in PROVIDERS.values()]
    parts = [{key: block[key] for key in block if key != "required"} for block in blocks]
    definitions["ModelNodeEntry"]["properties"]["model"]["anyOf"] = parts


def _any_of(shapes: Iterable[Any]) -> Any:
    return functools.reduce(operator.or_, shapes)


def _mapping_of(shapes: Iterable[Any]) -> Any:
    return GenericAlias(dict, (str, _any_of(shapes)))


def _retyped(section: Any, **annotations: Any) -> Any:
    """The section with real types for the fields that freezing reads kind by kind."""
    fields: dict[str, Any] = {}
    for name, annotation in annotations.items():
        declared = section.model_fields[name]
        fields[name] = (annotation, Field(declared.default, description=declared.description))
    return create_model(section.__name__, __base__=section, __doc__=section.__doc__, **fields)


if __name__ == "__main__":
    for file_name, content in schema_files().items():
        Path(sys.argv[1], file_name).write_text(content, encoding="utf-8", newline="\n")
