"""The `prompt` section, where it is not the text itself."""

from __future__ import annotations

from .section import Section


class PromptFile(Section):
    """A prompt kept in a file of its own."""

    file: str
    """Relative to the workflow file."""
