"""The `mcp` kind of entry."""

from __future__ import annotations

from ...source.document import KeyPath
from ...source.tools.mcp import McpToolEntry
from ..context import Context
from .kind import FrozenTool, ToolKind


def _freeze(context: Context, entry: McpToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    raise NotImplementedError


KIND = ToolKind(McpToolEntry, _freeze)
