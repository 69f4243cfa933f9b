"""The `limits` section."""

from __future__ import annotations

from pydantic import NonNegativeInt, PositiveInt

from .section import Seconds, Section


class LimitsSection(Section):
    """What one run may spend."""

    iterations: PositiveInt = 8
    """Calls of the main model."""
    tool_calls: NonNegativeInt = 32
    seconds: Seconds = 300
