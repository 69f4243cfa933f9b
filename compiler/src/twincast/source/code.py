"""The keys of code, which a tool, a node and a criterion may each hold."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from pydantic import Field

from .section import Seconds, Section


class CodeFile(Section):
    """Code kept in a file of its own."""

    file: str
    """Relative to the workflow file."""


CodeSource: TypeAlias = str | CodeFile


class CodeLimits(Section):
    """What one call of `main` may use. A call that needs more fails."""

    timeout: Seconds = 10
    """In seconds."""
    memory: Annotated[int, Field(ge=32, le=2048)] = 256
    """In MiB, the interpreter's own included."""


class PythonCode(CodeLimits):
    """Python code, which runs in both packages."""

    python: CodeSource
    """The text, or `{file: PATH}`. It defines `main`, and may import the pure standard library."""


class JavaScriptCode(CodeLimits):
    """JavaScript code, which runs in both packages."""

    javascript: CodeSource
    """The text, or `{file: PATH}`. It is a module that defines `main`, and imports nothing."""
