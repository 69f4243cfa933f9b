"""The `judge` section and each kind of criterion."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field

from .code import JavaScriptCode, PythonCode
from .section import Count, JsonSchema, Section


class JudgeSection(Section):
    """What an answer must meet before it is accepted."""

    threshold: Annotated[float, Field(ge=0, le=1)] = 0.7
    retries: Count = 2
    """How often a rejected answer goes back to the model."""
    model: Any = None
    """The model that scores rubrics. The default is the main model."""
    criteria: Annotated[dict[str, Any], Field(min_length=1)]


class CriterionEntry(Section):
    """The keys that every kind of criterion takes."""

    weight: Annotated[float, Field(gt=0, le=1_000_000)] = 1
    required: bool = True


class PatternEntry(CriterionEntry):
    """A criterion that is a regular expression."""

    ignore_case: bool = False


class MatchesEntry(PatternEntry):
    """The answer must match an ECMAScript regular expression."""

    matches: str


class NotMatchesEntry(PatternEntry):
    """The answer must not match an ECMAScript regular expression."""

    not_matches: str


class SchemaEntry(CriterionEntry):
    """The answer must be JSON that matches a schema."""

    json_schema: JsonSchema = Field(alias="schema")


class UsedToolEntry(CriterionEntry):
    """The run must have used a tool."""

    used_tool: str


class CitesEntry(CriterionEntry):
    """The answer must name a source that this `rag` tool retrieved, or with `true`, any did."""

    cites: Literal[True] | str


class CodeEntry(CriterionEntry):
    """A criterion that is code."""

    reason: Annotated[str, Field(min_length=1)] | None = None
    """Tells the model what a failing answer lacks. By default it is shown the code."""


class PythonEntry(CodeEntry, PythonCode):
    """`main(output, input)` in Python returns True, False or a score from 0 to 1."""


class JavaScriptEntry(CodeEntry, JavaScriptCode):
    """`main(output, input)` in JavaScript returns true, false or a score from 0 to 1."""


class RubricEntry(CriterionEntry):
    """The judge's model scores the answer from 0 to 1 against a sentence."""

    rubric: Annotated[str, Field(min_length=1)]
    required: bool = False
