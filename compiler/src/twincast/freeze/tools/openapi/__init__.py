"""The `openapi` kind of entry."""

from __future__ import annotations

from ...source.document import KeyPath
from ...source.tools.openapi import OpenApiToolEntry
from ..context import Context
from .kind import FrozenTool, ToolKind


def _freeze(context: Context, entry: OpenApiToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    raise NotImplementedError


KIND = ToolKind(OpenApiToolEntry, _freeze)
