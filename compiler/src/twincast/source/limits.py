"""The `limits` section."""

from __future__ import annotations

from .section import Count, PositiveCount, Seconds, Section


class LimitsSection(Section):
    """What one run may spend."""

    iterations: PositiveCount = 8
    """Calls of the main model."""
    tool_calls: Count = 32
    seconds: Seconds = 300
