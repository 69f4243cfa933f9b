"""What every block of a workflow file has in common."""

from __future__ import annotations

from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

Count: TypeAlias = Annotated[int, Field(ge=0, le=1_000_000_000)]
PositiveCount: TypeAlias = Annotated[int, Field(ge=1, le=1_000_000_000)]
Seconds: TypeAlias = Annotated[float, Field(gt=0, le=86_400 * 7)]
JsonSchema: TypeAlias = dict[str, Any]
Headers: TypeAlias = dict[str, str]
Query: TypeAlias = dict[str, str | list[str]]


class Section(BaseModel):
    """A closed mapping. The docstring under a field is what an editor shows for it."""

    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _leave_out_empty_keys(cls, data: Any) -> Any:
        """A key whose lines were all commented out counts as absent."""
        if not isinstance(data, dict):
            return data
        optional = [name for name, field in cls.model_fields.items() if not field.is_required()]
        return {
            key: value for key, value in data.items() if value is not None or key not in optional
        }
