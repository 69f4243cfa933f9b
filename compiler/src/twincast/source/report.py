"""The `report` section."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from .section import Section


class ReportSection(Section):
    """Answers a request for a report with a page made from a tool's rows. `{}` is enough."""

    renderer: str | None = None
    """The tool that makes the page. The default is the one whose contract says that it does."""
    columns: Annotated[list[str], Field(min_length=1)] | None = None
    """The fields that the rows keep, in the order of the table. The default is all of them."""
    category: Annotated[str, Field(max_length=200)] = ""
    """The page's subtitle, which its title does not repeat."""
