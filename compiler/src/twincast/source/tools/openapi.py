"""The `openapi` kind of entry."""

from __future__ import annotations

from typing import Any

from .entry import ToolEntry


class OpenApiToolEntry(ToolEntry):
    openapi: Any
