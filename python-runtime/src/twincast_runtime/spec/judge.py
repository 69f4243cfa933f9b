"""Criteria and the judge."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypedDict

from .code import Code, Language
from .json import Json
from .requests import Model
from .templates import TextTemplate


class CriterionContract(TypedDict):
    """What every criterion has. `reason` tells the model what a failing answer lacks."""

    name: str
    weight: float
    required: bool
    reason: str


class PatternCriterion(CriterionContract):
    kind: Literal["matches", "not_matches"]
    pattern: str
    flags: str


class SchemaCriterion(CriterionContract):
    """The answer must match `schema`. With `parse`, a text answer is read as JSON first."""

    kind: Literal["schema"]
    schema: Json
    parse: bool


class UsedToolCriterion(CriterionContract):
    kind: Literal["used_tool"]
    tool: str


class CitesCriterion(CriterionContract):
    """The answer must name the source of a hit that one of `tools` returned in this run."""

    kind: Literal["cites"]
    tools: list[str]


class CodeCriterion(CriterionContract):
    """`main(output, input)` gives true, false or a score from 0 to 1."""

    kind: Language
    code: Code


class RubricCriterion(CriterionContract):
    kind: Literal["rubric"]
    rubric: str


Check: TypeAlias = PatternCriterion | SchemaCriterion | UsedToolCriterion | CitesCriterion
Criterion: TypeAlias = Check | CodeCriterion | RubricCriterion


class Grader(TypedDict):
    """The one call that scores all rubrics. A reply that misses `reply_schema` passes nothing.

    The scope of `question` has `input` and `answer` as text, and `evidence`: the run's tool
    results as a list of `{tool, result}`.
    """

    model: Model
    system: str
    question: TextTemplate
    reply_schema: Json


class Judge(TypedDict):
    """What an answer must meet, and how often a rejected one goes back to the model."""

    threshold: float
    retries: int
    criteria: list[Criterion]
    grader: Grader | None


def code_of(criterion: Criterion) -> Code | None:
    if criterion["kind"] == "python" or criterion["kind"] == "javascript":
        return criterion["code"]
    return None
