"""The `files` section."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from .section import Section


class FilesSection(Section):
    """The files that a run may be given beside its input."""

    accept: str | Annotated[list[str], Field(min_length=1)] = Field(
        default=[".png", ".jpg", ".gif", ".webp", ".pdf", "text/*", ".json"]
    )
    """Media types such as `image/png` or `image/*`, or extensions such as `.csv`."""
    max: Annotated[int, Field(ge=1, le=1000)] = 20
    """How many files one run may be given."""
