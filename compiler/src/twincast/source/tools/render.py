"""A tool that puts a report's payload into an HTML template."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from ..section import PositiveCount, Section
from .entry import ToolEntry


class RenderLimits(Section):
    """A payload past any of these is refused."""

    bytes: Annotated[int, Field(ge=1, le=16 * 1024 * 1024)] = 2 * 1024 * 1024
    """The payload's size as UTF-8."""
    rows: PositiveCount = 5_000
    characters: PositiveCount = 10_000
    """The length of any one string or key."""


class RenderSection(Section):
    template: str | None = None
    """An HTML file with one __REPORT_DATA__ in a script. The default has a chart and a table."""
    limits: RenderLimits = RenderLimits()


class RenderToolEntry(ToolEntry):
    """A renderer for `report`. Its one argument is `reportJson`, and its value is `{html}`."""

    render: RenderSection
    description: str = "Renders an earlier, already authorised result as an HTML report."
