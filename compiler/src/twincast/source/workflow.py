"""The top level of a workflow file. A new section starts as a field here."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field

from .attached import FilesSection
from .env import VariableSection
from .limits import LimitsSection
from .memory import ContextSection, HistorySection
from .package import PackageSection
from .prompt import PromptFile
from .report import ReportSection
from .section import JsonSchema, Section


class WorkflowFile(Section):
    """A twincast workflow."""

    # Freezing reads one key at a time, so that a mistake in one hides none in another. A block
    # typed `Any` has several kinds, whose shapes are in the tables of `freeze`.
    twincast: Literal[1]
    """The version of the file format."""
    name: str
    """Names the command, the Python module and, by default, both packages."""
    version: str
    """A semantic version, such as 1.2.0 or 1.2.0-rc.1."""
    description: str = ""
    package: PackageSection = PackageSection()
    model: Any = None
    env: dict[str, VariableSection | None] = Field(default={})
    input_schema: JsonSchema = Field(default={"type": "string"})
    output_schema: JsonSchema = Field(default={"type": "string"})
    files: FilesSection | None = None
    prompt: str | PromptFile | None = None
    """The system prompt. It may use {{ input.x }}, {{ run.caller }} and {{ run.now }}."""
    history: HistorySection | None = None
    state: dict[str, str | dict[str, Any]] = Field(default={})
    """What a graph keeps with a conversation: each member's type, or its schema and `default`."""
    disclosure: Literal["all", "search"] = "all"
    """With `search`, the model finds tools by keyword and only then sees their schemas."""
    context: ContextSection | None = None
    tools: dict[str, Any] = Field(default={})
    guards: list[Any] = Field(default=[])
    judge: Any = None
    report: ReportSection | None = None
    graph: Any = None
    limits: LimitsSection = LimitsSection()
