"""The `report` section."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from .section import Section


class ColumnSection(Section):
    """A column of the report. The page guesses whatever is left out."""

    field: Annotated[str, Field(min_length=1, examples=["on_time"])]
    """The key under which a row has the value."""
    label: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    """The heading. The default is the field's name in words."""
    kind: Literal["text", "code", "date", "quantity", "money", "percentage", "ratio"] | None = None
    """What the values are. 94.2 as a `percentage`, and 0.942 as a `ratio`, both show as 94.2%."""
    total: Literal["sum", "mean", "median", "min", "max", "none"] | None = None
    """The figure under the column. The default is `sum` for a `quantity` and for `money`."""


class ReportSection(Section):
    """Answers a request for a report with a page made from a tool's rows. `{}` is enough."""

    renderer: str | None = None
    """The tool that makes the page. The default is the one whose contract says that it does."""
    columns: Annotated[list[str | ColumnSection], Field(min_length=1)] | None = None
    """The fields that the rows keep, in order: names or mappings. The default is all of them."""
    category: Annotated[str, Field(max_length=200)] = ""
    """The page's subtitle, which its title does not repeat."""
