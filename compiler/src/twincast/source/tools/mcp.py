"""The `mcp` kind of entry."""

from __future__ import annotations

from typing import Any

from .entry import ToolEntry


class McpToolEntry(ToolEntry):
    mcp: Any
