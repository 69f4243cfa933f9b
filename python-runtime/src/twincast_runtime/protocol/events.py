"""What `on_event` receives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, Literal, TypeAlias, TypedDict

from ..spec import ModelRole
from ..values.json import Json
from .result import CriterionScore, Output, Result, ToolStatus

Stage: TypeAlias = Literal[
    "input",
    "history",
    "prompt",
    "rewrite",
    "disclose",
    "policy",
    "context",
    "model",
    "act",
    "decide",
    "report",
    "finalize",
]


class StageEvent(TypedDict):
    """A stage begins."""

    type: Literal["stage"]
    workflow: str
    stage: Stage


class NodeEvent(TypedDict):
    """A graph's node begins."""

    type: Literal["node"]
    workflow: str
    node: str


class RouteEvent(TypedDict):
    """A `route` node has chosen `port`."""

    type: Literal["route"]
    workflow: str
    node: str
    port: str


class ToolCallEvent(TypedDict):
    """A call has passed the guards, and starts.

    `args` is None for a report's renderer, whose argument holds all the rows.
    """

    type: Literal["tool_call"]
    name: str
    args: Json


class ToolResultEvent(TypedDict):
    """A call has ended, or was refused."""

    type: Literal["tool_result"]
    name: str
    status: ToolStatus


class GuardEvent(TypedDict):
    """A guard has denied, redacted, blocked or asked. `guard` is its place, such as `guards[0]`."""

    type: Literal["guard"]
    workflow: str
    guard: str
    kind: str


class VerdictEvent(TypedDict):
    """The judge has scored an answer."""

    type: Literal["verdict"]
    workflow: str
    attempt: int
    accepted: bool
    criteria: list[CriterionScore]


class FallbackEvent(TypedDict):
    """A model has failed with the code `error`, and the fallback named `model` is asked.

    `number` is its place in the list, from 1.
    """

    type: Literal["fallback"]
    workflow: str
    role: ModelRole
    number: int
    model: str
    error: str


class TextEvent(TypedDict):
    """The whole output, once no guard, judge or schema can reject it."""

    type: Literal["text"]
    text: str


class TextDeltaEvent(TypedDict):
    """More of the answer. The deltas since the last `text_reset` add up to the answer's text."""

    type: Literal["text_delta"]
    text: str


class TextResetEvent(TypedDict):
    """Withdraws the deltas so far, as after a retry or when the model went on to call a tool."""

    type: Literal["text_reset"]


class ResultEvent(TypedDict, Generic[Output]):
    """The last event of `stream`."""

    type: Literal["result"]
    result: Result[Output]


Event: TypeAlias = (
    StageEvent
    | NodeEvent
    | RouteEvent
    | ToolCallEvent
    | ToolResultEvent
    | GuardEvent
    | VerdictEvent
    | FallbackEvent
    | TextEvent
    | TextDeltaEvent
    | TextResetEvent
)
"""Something that happens in a run, as plain JSON. Ignore a `type` that you do not know.

`workflow` is the path of a sub-workflow, and empty at the top. A resumed run repeats its events
from the start.
"""
Listener: TypeAlias = Callable[[Event], object]
