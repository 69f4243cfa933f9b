"""The `rag` kind of entry."""

from __future__ import annotations

from typing import Any

from .entry import ToolEntry


class RagToolEntry(ToolEntry):
    rag: Any
