"""Draws a graph, with an arrow for each value that is read and for each wait of the engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import count, pairwise
from typing import TypeAlias

from twincast_runtime.spec import BlockNode, Graph, Loop, Node, Workflow, node_traits, tool_traits

from ..freeze.graph.references import awaited_names, needed_names
from ..freeze.graph.schedule import predecessors_by_state
from .callees import Callees
from .parts import Arrow, Block, Box, Dependency, Diagram, Shape
from .reads import NAMES_OF_A_PASS, Read, reads_in, reads_of

_Sources: TypeAlias = Mapping[str, str]
"""For each name that a template may start at, the id of the part that its value comes from."""


def draw_graph(diagram_id: str, workflow: Workflow, graph: Graph, callees: Callees) -> Diagram:
    drawer = _GraphDrawer(diagram_id, workflow, callees)
    start = Box(f"{diagram_id}in", "input", "end")
    parts = [start, *drawer.draw(graph, {"input": start.id})]
    remark = ", ".join(_concurrency(graph))
    return Diagram(diagram_id, workflow["name"], "graph", remark, parts, drawer.arrows)


class _GraphDrawer:
    """Draws one workflow's graph and its blocks, and gathers the arrows of them all."""

    def __init__(self, diagram_id: str, workflow: Workflow, callees: Callees) -> None:
        self._ids = (f"{diagram_id}n{number}" for number in count())
        self._tools = {tool["name"]: tool for tool in workflow["tools"]}
        self._workflow = workflow
        self._callees = callees
        self.arrows: list[Arrow] = []

    def draw(self, graph: Graph, outer: _Sources) -> list[Box | Block]:
        """The graph's nodes, and then its output."""
        sources, end = dict(outer), next(self._ids)
        parts: list[Box | Block] = []
        entries = []
        for node in graph["nodes"]:
            box = self._box(node)
            self._draw_arrows(node, box.id, sources)
            block = node_traits(node).block
            parts.append(self._block(block, box, sources) if block else box)
            sources[node["name"]] = parts[-1].id
            entries.append(box.id)
            if self._hands_off(node):
                self.arrows.append(Arrow(box.id, end, "handoff"))
        for earlier, later in _waits_for_order(graph, self._workflow):
            self.arrows.append(Arrow(parts[earlier].id, entries[later], dependency="order"))
        reads = list(reads_in(graph["output"]))
        self.arrows += _arrows_of(_dependencies(reads), end, sources)
        return [*parts, Box(end, "output", "end", tuple(_state_in(reads)))]

    def _block(self, block: BlockNode, head: Box, outer: _Sources) -> Block:
        given = NAMES_OF_A_PASS[block["loop"]["kind"]] if block["loop"] else ()
        parts = self.draw(block["graph"], {**outer, **dict.fromkeys(given, head.id)})
        return Block(next(self._ids), block["name"], [head, *parts])

    def _draw_arrows(self, node: Node, target: str, sources: _Sources) -> None:
        traits = node_traits(node)
        ports = {edge["source"]: edge["port"] for edge in node["edges"] if edge["port"]}
        # A block has the edges of its nodes too. Those are drawn once, to the node that reads.
        inner = traits.block["graph"]["nodes"] if traits.block else []
        inherited = {name for each in inner for name in needed_names(each)}
        awaited: dict[str, Dependency] = dict.fromkeys(traits.choices, "optional")
        awaited |= _dependencies(reads_of(node))
        for edge in node["edges"]:
            if edge["source"] not in inherited:
                awaited[edge["source"]] = "needed"
        if self._hands_off(node):
            awaited["input"] = "needed"
        unlabelled = {name: why for name, why in awaited.items() if name not in ports}
        self.arrows += [Arrow(sources[name], target, port) for name, port in ports.items()]
        self.arrows += _arrows_of(unlabelled, target, sources)

    def _hands_off(self, node: Node) -> bool:
        """A handoff is given the user's message, and its answer is the output."""
        call = node_traits(node).call
        return call is not None and tool_traits(self._tools[call["tool"]]).handoff

    def _box(self, node: Node) -> Box:
        traits = node_traits(node)
        shape, remarks = self._described(node)
        remarks += [*_passes(traits.loop), *_state_in(reads_of(node))]
        calls = self._callees.diagram_of(self._tools[traits.call["tool"]]) if traits.call else None
        return Box(next(self._ids), node["name"], shape, tuple(remarks), calls)

    def _described(self, node: Node) -> tuple[Shape, list[str]]:
        match node["kind"]:
            case "tool" | "each" | "repeat":
                tool = self._tools[node["tool"]]
                traits, kind = tool_traits(tool), self._callees.kind_of(tool)
                # The tool that a model node becomes has no name that says anything.
                is_named = not traits.inline and tool["name"] != node["name"]
                return "tool", [f"{tool['name']} ({kind})" if is_named else kind]
            case "block":
                return "head", ["block", *_concurrency(node["graph"])]
            case "route":
                return "choice", ["route"]
            case "value" | "first":
                return "step", [node["kind"]]
            case "set":
                names = ", ".join(assignment["name"] for assignment in node["assignments"])
                return "step", [f"set {names}"]


def _dependencies(reads: Iterable[Read]) -> dict[str, Dependency]:
    found: dict[str, Dependency] = {}
    for read in reads:
        if found.get(read.name) != "needed":
            found[read.name] = "needed" if read.is_needed else "optional"
    return found


def _arrows_of(awaited: Mapping[str, Dependency], target: str, sources: _Sources) -> list[Arrow]:
    """An arrow from each source. One from a block's head says what it gives."""
    labels = {name for names in NAMES_OF_A_PASS.values() for name in names}
    return [
        Arrow(sources[name], target, name if name in labels else "", dependency)
        for name, dependency in awaited.items()
        if name in sources
    ]


def _waits_for_order(graph: Graph, workflow: Workflow) -> Iterator[tuple[int, int]]:
    """The waits that no reference explains, by the indexes of both nodes."""
    nodes = graph["nodes"]
    for earlier, later in _waits(graph, workflow):
        if nodes[earlier]["name"] not in awaited_names(nodes[later]):
            yield earlier, later


def _waits(graph: Graph, workflow: Workflow) -> Iterator[tuple[int, int]]:
    """Those of the schedule. Without one every node waits its turn, which matters for the state."""
    if "schedule" not in graph:
        for later, direct in enumerate(predecessors_by_state(graph, workflow)):
            yield from ((earlier, later) for earlier in direct)
        return
    chains = graph["schedule"]["chains"]
    for chain in chains:
        yield from ((chains[other]["nodes"][-1], chain["nodes"][0]) for other in chain["after"])
        yield from pairwise(chain["nodes"])


def _state_in(reads: Iterable[Read]) -> Iterator[str]:
    paths = [read.path for read in reads if read.path[:2] == ["run", "state"]]
    if names := dict.fromkeys(str(path[:3][-1]) for path in paths):
        yield f"reads {', '.join(names)}"


def _passes(loop: Loop | None) -> Iterator[str]:
    if loop is None:
        return
    if loop["kind"] == "repeat":
        yield f"repeat, at most {loop['max']}"
    elif loop["concurrency"] > 1:
        yield f"each, {loop['concurrency']} at a time"
    else:
        yield "each"


def _concurrency(graph: Graph) -> Iterator[str]:
    if "schedule" in graph:
        yield f"{graph['schedule']['concurrency']} nodes at a time"
