"""The `limits` section."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from .section import Count, PositiveCount, Seconds, Section


class LimitsSection(Section):
    """What one run may spend."""

    iterations: PositiveCount = 8
    """Calls of the main model."""
    tool_calls: Count = 32
    seconds: Seconds = 300
    tokens: PositiveCount | None = None
    """Input and output tokens of all model calls."""
    cost: Annotated[float, Field(gt=0, le=1_000_000_000)] | None = None
    """In the currency of the models' `price`."""
