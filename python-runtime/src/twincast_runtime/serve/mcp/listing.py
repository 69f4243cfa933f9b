"""The tool `run_workflow` as `tools/list` shows it."""

from __future__ import annotations

from typing import Any

from ...spec import FileRule, Spec
from ...values.json import Json
from ...values.nesting import nest_under_input

TOOL_NAME = "run_workflow"


def list_tool(spec: Spec) -> dict[str, Any]:
    beside: dict[str, Json] = {"session": {"type": "string"}}
    if rule := spec.get("files"):
        beside["files"] = _files_schema(rule)
    return {
        "name": TOOL_NAME,
        "title": spec["name"],
        "description": spec["description"] or spec["name"],
        "inputSchema": nest_under_input(spec["input_schema"], beside),
        "annotations": {"readOnlyHint": all(tool["read_only"] for tool in spec["tools"])},
    }


def _files_schema(rule: FileRule) -> Json:
    members = {
        "name": {"type": "string"},
        "media_type": {"type": "string", "description": ", ".join(rule["accept"])},
        "data": {"type": "string", "contentEncoding": "base64"},
    }
    file = {"type": "object", "properties": members, "required": ["name", "data"]}
    return {"type": "array", "items": file, "maxItems": rule["max"]}
