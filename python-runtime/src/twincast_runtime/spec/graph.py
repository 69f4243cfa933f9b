"""Graphs, the kinds of node, and the table of what each kind does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

from .json import Json
from .templates import Condition, PathTemplate, Template, ValueTemplate


class Edge(TypedDict):
    """A link into a node. It is taken when `source` ran, and left by `port` if that is given."""

    source: str
    port: str | None


class NodeContract(TypedDict):
    """What every node has. A node runs when all of its incoming `edges` are taken.

    The scope of its templates has `input`, `run` and the value of each node that ran.
    """

    name: str
    edges: list[Edge]


class CallingNode(NodeContract):
    """A node that calls a tool. `on_error` replaces the result of a call that fails."""

    tool: str
    arguments: Template
    on_error: Template | None


class ToolNode(CallingNode):
    kind: Literal["tool"]


class EachLoop(TypedDict):
    """Makes a pass for each item of a list. The scope also has `item` and `index`."""

    kind: Literal["each"]
    over: PathTemplate
    concurrency: int


class RepeatLoop(TypedDict):
    """Makes passes until `until` holds. The scope also has `index`, and `last` after a pass."""

    kind: Literal["repeat"]
    until: Condition
    max: int


Loop: TypeAlias = EachLoop | RepeatLoop


class EachNode(CallingNode, EachLoop):
    """Calls its tool for each item of a list."""


class RepeatNode(CallingNode, RepeatLoop):
    """Calls its tool until a condition holds."""


class BlockNode(NodeContract):
    """Runs the nodes of `graph`, once or in a loop. They also see the nodes outside the block.

    `on_error` replaces the output of a pass in which a node fails.
    """

    kind: Literal["block"]
    loop: Loop | None
    graph: Graph
    on_error: Template | None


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


class Assignment(TypedDict):
    """A new value for a member of the state, which must match `schema`."""

    name: str
    value: Template
    schema: Json


class SetNode(NodeContract):
    """Changes the state. Its value is an object with the members that it changed."""

    kind: Literal["set"]
    assignments: list[Assignment]


Node: TypeAlias = (
    ToolNode | EachNode | RepeatNode | BlockNode | RouteNode | ValueNode | FirstNode | SetNode
)


class Chain(TypedDict):
    """Nodes that run one after another, by their index. `after` has the chains to wait for."""

    nodes: list[int]
    after: list[int]


class Schedule(TypedDict):
    """A graph's nodes in chains, of which up to `concurrency` run side by side."""

    concurrency: int
    chains: list[Chain]


class StateMember(TypedDict):
    """One member of `run.state`. A stored value that misses `schema` gives way to `default`."""

    name: str
    schema: Json
    default: ValueTemplate | None


class Graph(TypedDict):
    """A workflow or a block of fixed nodes. Without a `schedule`, they run in their order here.

    With `history_turns`, a run recalls that many turns, and stores its own with the `state`.
    """

    nodes: list[Node]
    output: Template
    schedule: NotRequired[Schedule]
    history_turns: NotRequired[int]
    state: NotRequired[list[StateMember]]


class NodeTraits(NamedTuple):
    """What a node does. Code that treats nodes differently asks this, or covers every kind."""

    call: CallingNode | None = None
    """The node itself, if it calls a tool."""
    block: BlockNode | None = None
    """The node itself, if it runs a block."""
    loop: Loop | None = None
    """How it repeats that call or block."""
    ports: Sequence[str] = ()
    """The ports by which it may leave."""
    choices: Sequence[str] = ()
    """Nodes of which at least one must have run, beside the sources of its edges."""
    assignments: Sequence[Assignment] = ()
    """What it changes in the state."""
    value: Template | None = None
    """The value that it builds."""


def node_traits(node: Node) -> NodeTraits:
    """The table of traits. A kind without a row here fails the type check."""
    match node["kind"]:
        case "tool":
            return NodeTraits(call=node)
        case "each" | "repeat":
            return NodeTraits(call=node, loop=node)
        case "block":
            return NodeTraits(block=node, loop=node["loop"])
        case "route":
            return NodeTraits(ports=[name for name, _ in node["ports"]])
        case "value":
            return NodeTraits(value=node["value"])
        case "first":
            return NodeTraits(choices=node["choices"])
        case "set":
            return NodeTraits(assignments=node["assignments"])
