"""The `limits` section, and the bounds that no workflow can change."""

from __future__ import annotations

from typing import cast

from twincast_runtime.spec import Bounds, Limits

from ...source.limits import LimitsSection
from ..base.context import Context

BOUNDS: Bounds = {
    "input_bytes": 1024 * 1024,
    "response_bytes": 16 * 1024 * 1024,
    "shown_result_characters": 50_000,
    "shown_error_characters": 2_000,
    "shown_schema_errors": 10,
    "each_items": 10_000,
}


def freeze_limits(context: Context, is_graph: bool) -> Limits:
    """An agent gets defaults. A graph ends by itself, so it has only the limits that are set."""
    limits: LimitsSection = context.section("limits") or LimitsSection()
    frozen = dict(limits)
    if is_graph:
        frozen = {key: frozen[key] if key in limits.model_fields_set else None for key in frozen}
    return cast(Limits, frozen)
