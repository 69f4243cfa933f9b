"""The `limits` section, and the bounds that no workflow can change."""

from __future__ import annotations

from twincast_runtime.spec import Bounds, Limits

from ..source.limits import LimitsSection
from .context import Context

BOUNDS: Bounds = {
    "input_bytes": 1024 * 1024,
    "response_bytes": 16 * 1024 * 1024,
    "shown_result_characters": 50_000,
    "shown_error_characters": 2_000,
    "shown_schema_errors": 10,
}


def freeze_limits(context: Context) -> Limits:
    limits: LimitsSection = context.section("limits") or LimitsSection()
    return {
        "iterations": limits.iterations,
        "tool_calls": limits.tool_calls,
        "seconds": limits.seconds,
    }
