"""The `rag` kind of entry."""

from __future__ import annotations

from ...source.document import KeyPath
from ...source.tools.rag import RagToolEntry
from ..context import Context
from .kind import FrozenTool, ToolKind


def _freeze(context: Context, entry: RagToolEntry, name: str, at: KeyPath) -> list[FrozenTool]:
    raise NotImplementedError


KIND = ToolKind(RagToolEntry, _freeze)
