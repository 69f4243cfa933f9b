"""Why a listed tool could never be called."""

from __future__ import annotations

from typing import Any

from twincast_runtime.values.fields import text_at

from ..freeze.http.requests import HEADER_NAME
from ..freeze.schema.parts import positions
from ..source.mistakes import spell

_HEADER_KEY = "x-mcp-header"
_HEADER_TYPES = ("string", "integer", "boolean")


def obstacle(tool: Any, era: str, transport: str) -> str | None:
    """A sentence that says why, or None for a tool that can be called."""
    if era == "legacy":
        return None
    if text_at(tool, "execution", "taskSupport") == "required":
        return "It runs only as a task, and the tasks extension of MCP 2026-07-28 is not supported."
    return _header_obstacle(tool.get("inputSchema")) if transport == "http" else None


def _header_obstacle(schema: Any) -> str | None:
    """The protocol has a client leave out a tool whose arguments it cannot repeat in headers."""
    taken = set()
    for path, inner in positions(schema):
        if _HEADER_KEY not in inner:
            continue
        name, place = inner[_HEADER_KEY], spell(("schema", *path, _HEADER_KEY))
        if not isinstance(name, str) or not HEADER_NAME.fullmatch(name):
            return f"{place} is not the name of a header."
        if set(path[::2]) != {"properties"} or inner.get("type") not in _HEADER_TYPES:
            return f"{place} is not on a property that is a string, an integer or a boolean."
        if name.lower() in taken:
            return f"{place} names the same header as another property."
        taken.add(name.lower())
    return None
