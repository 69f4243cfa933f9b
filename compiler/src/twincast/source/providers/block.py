"""The keys that every provider's `model` block takes."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat

from ..section import Headers, PositiveCount, Query, Section


class ModelBlock(Section):
    name: Annotated[str, Field(min_length=1)]
    """The model's name at the provider. It may be a ${VAR}."""
    api_key: str | None = None
    """A ${VAR}, never the key itself."""
    temperature: NonNegativeFloat | None = None
    max_tokens: PositiveCount | None = None
    stream: bool = False
    headers: Headers = Field(default={})
    query: Query = Field(default={})
    extra: dict[str, Any] = Field(default={})
    """Further members of the request's body."""
