"""A tool that is another workflow."""

from __future__ import annotations

from .entry import ToolEntry


class WorkflowToolEntry(ToolEntry):
    """A tool that is another workflow. Its one argument is `input`."""

    workflow: str
    """The workflow's file or folder."""
    description: str | None = None
    """The default is the workflow's own."""
