"""A workflow, at the top of a snapshot or inside it."""

from __future__ import annotations

from typing import Literal, TypedDict

from ..values.json import Json
from .graph import Graph
from .judge import Judge
from .requests import Model
from .templates import TextTemplate
from .tools import Tool


class Repair(TypedDict):
    """How an answer that misses the output schema is asked for again.

    The request of `model` carries the schema and no tools. The scope of `question` has `errors`.
    """

    model: Model
    question: TextTemplate
    attempts: int


class Agent(TypedDict):
    """The scope of `prompt` has `input` and `run`."""

    model: Model
    prompt: TextTemplate
    repair: Repair
    judge: Judge | None


class Limits(TypedDict):
    iterations: int | None
    tool_calls: int | None
    seconds: float | None


class Workflow(TypedDict):
    """`input_kind` and `output_kind` are `text` where the schema's type is `string`.

    Exactly one of `agent` and `graph` is given.
    """

    name: str
    input_schema: Json
    input_kind: Literal["text", "json"]
    output_schema: Json
    output_kind: Literal["text", "json"]
    tools: list[Tool]
    limits: Limits
    agent: Agent | None
    graph: Graph | None
