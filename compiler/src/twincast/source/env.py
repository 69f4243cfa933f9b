"""An entry of the `env` section."""

from __future__ import annotations

from typing import Literal

from .section import Section


class VariableSection(Section):
    """More about a ${VAR}, which is declared by its use."""

    description: str = ""
    secret: bool | None = None
    """A variable in a credential position is secret without this."""
    default: str | None = None
    optional: bool = False
    scope: Literal["process", "caller"] = "process"
    """A `caller` variable belongs to one run."""
