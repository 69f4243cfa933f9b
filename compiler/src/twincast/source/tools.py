"""The keys that several kinds of tool share."""

from __future__ import annotations

from typing import Any

from .section import JsonSchema, Section


class ToolEntry(Section):
    """The keys that every kind of tool takes."""

    read_only: bool | None = None
    """Read-only calls run together and are retried. The default depends on the kind of call."""
    ends_run: bool = False
    """The tool's result is the run's output."""
    artifact: bool = False
    """The files in the tool's result go to the caller in `artifacts`, and not to the model."""
    files: bool | None = None
    """Shows a model the files in the result. The default is true in a workflow that takes files."""


class DeclaredToolEntry(ToolEntry):
    """A single tool whose description and arguments the author writes."""

    description: str = ""
    """Tells the model what the tool is for."""
    args: dict[str, str | dict[str, Any]] | None = None
    """Each argument's type, or its schema, which may add `optional: true`."""
    input_schema: JsonSchema | None = None
    """A whole schema, in place of `args`."""
