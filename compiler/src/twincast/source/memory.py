"""The `history` and `context` sections."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from .section import PositiveCount, Section


class HistorySection(Section):
    """Stores the turns of each session, and shows the latest ones to the model."""

    turns: PositiveCount = 20


class ContextSection(Section):
    """Keeps each request within the model's context window."""

    window: Annotated[int, Field(ge=256, le=1_000_000_000)]
    """In tokens, the reply included."""
    strategy: Literal["trim", "summarize"] = "trim"
