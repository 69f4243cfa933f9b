"""Graphs."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypedDict

from .templates import Condition, PathTemplate, Template


class Edge(TypedDict):
    """Taken when the node `source` ran, and left by `port` if that is given."""

    source: str
    port: str | None


class NodeContract(TypedDict):
    """A node runs when all of its incoming `edges` are taken.

    The scope of its templates has `input`, `run` and the value of each node that ran.
    """

    name: str
    edges: list[Edge]


class CallingNode(NodeContract):
    """`on_error` stands in for the result of a call that fails."""

    tool: str
    arguments: Template
    on_error: Template | None


class ToolNode(CallingNode):
    kind: Literal["tool"]


class EachNode(CallingNode):
    """The scope also has `item` and `index`."""

    kind: Literal["each"]
    over: PathTemplate
    concurrency: int


class RepeatNode(CallingNode):
    """The scope also has `index`, and `last` once there is a result."""

    kind: Literal["repeat"]
    until: Condition
    max: int


class RouteNode(NodeContract):
    """Leaves by the first port whose condition holds. Its value is that port's name."""

    kind: Literal["route"]
    ports: list[tuple[str, Condition]]


class ValueNode(NodeContract):
    kind: Literal["value"]
    value: Template


class FirstNode(NodeContract):
    """Has the value of the first of `choices` that ran, and is skipped when none did."""

    kind: Literal["first"]
    choices: list[str]


Node: TypeAlias = ToolNode | EachNode | RepeatNode | RouteNode | ValueNode | FirstNode


class Graph(TypedDict):
    """`nodes` are in execution order."""

    nodes: list[Node]
    output: Template
