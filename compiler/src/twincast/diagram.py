"""Draws a workflow as boxes and arrows, and writes that drawing as a Mermaid flowchart."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from twincast_runtime.spec import (
    Agent,
    BlockNode,
    CallingNode,
    Graph,
    Loop,
    Model,
    Node,
    Spec,
    Tool,
    Workflow,
    models_of,
    node_traits,
    tool_traits,
)

from .freeze.base.templates import paths_in
from .freeze.graph.references import awaited_names

Shape: TypeAlias = Literal["end", "step", "choice", "tool"]

_BRACKETS: dict[Shape, tuple[str, str]] = {
    "end": ("([", "])"),
    "step": ("[", "]"),
    "choice": ("{", "}"),
    "tool": ("[[", "]]"),
}


class Box(NamedTuple):
    id: str
    label: str
    shape: Shape


class Arrow(NamedTuple):
    source: str
    target: str
    label: str = ""


@dataclass
class Diagram:
    """The boxes and arrows of one workflow or block.

    `calls` lead from its boxes to the diagrams of sub-workflows and blocks.
    """

    id: str
    title: str
    boxes: list[Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    calls: list[Arrow] = field(default_factory=list)

    def add(self, label: str, shape: Shape) -> str:
        self.boxes.append(Box(f"{self.id}n{len(self.boxes)}", label, shape))
        return self.boxes[-1].id


def diagrams(spec: Spec) -> list[Diagram]:
    """A diagram for the top workflow, then one for each sub-workflow, however often it is used.

    Each is followed by those of its blocks. A model node that only asks its model needs none.
    """
    tools = [tool for each in (spec, *spec["workflows"].values()) for tool in each["tools"]]
    inline = {traits.workflow for traits in map(tool_traits, tools) if traits.inline}
    keys = [key for key, each in spec["workflows"].items() if key not in inline or _has_parts(each)]
    ids = {key: f"w{number}" for number, key in enumerate(keys, 1)}
    workflows = [("w0", spec), *((ids[key], spec["workflows"][key]) for key in reversed(keys))]
    return [each for at, workflow in workflows for each in _Drawer(spec, workflow, ids).draw(at)]


def mermaid(spec: Spec) -> str:
    lines = ["flowchart TD"]
    drawn = diagrams(spec)
    for diagram in drawn:
        lines.append(f"  subgraph {diagram.id} [{_quoted(diagram.title)}]")
        for box in diagram.boxes:
            opening, closing = _BRACKETS[box.shape]
            lines.append(f"    {box.id}{opening}{_quoted(box.label)}{closing}")
        for arrow in diagram.arrows:
            label = f"|{_quoted(arrow.label)}|" if arrow.label else ""
            lines.append(f"    {arrow.source} -->{label} {arrow.target}")
        lines.append("  end")
    lines += [f"  {call.source} -.-> {call.target}" for diagram in drawn for call in diagram.calls]
    return "\n".join(lines)


def _has_parts(workflow: Workflow) -> bool:
    return bool(workflow["tools"] or (workflow["agent"] and workflow["agent"]["judge"]))


class _Drawer:
    """Draws one workflow. `ids` has the diagram of each sub-workflow that gets one."""

    def __init__(self, spec: Spec, workflow: Workflow, ids: dict[str, str]) -> None:
        self._spec = spec
        self._workflow = workflow
        self._ids = ids
        self._tools = {tool["name"]: tool for tool in workflow["tools"]}
        self._drawn: list[Diagram] = []

    def draw(self, diagram_id: str) -> list[Diagram]:
        diagram = Diagram(diagram_id, self._workflow["name"])
        self._drawn.append(diagram)
        if agent := self._workflow["agent"]:
            self._draw_agent(diagram, agent)
        elif graph := self._workflow["graph"]:
            self._draw_graph(diagram, graph, "input")
        return self._drawn

    def _draw_agent(self, diagram: Diagram, agent: Agent) -> None:
        start = diagram.add("input", "end")
        model = diagram.add(f"model: {_models(agent['model'])}", "step")
        diagram.arrows.append(Arrow(start, model))
        uses = [
            (diagram.add(f"{name} ({_kind(tool)})", "tool"), tool)
            for name, tool in self._tools.items()
        ]
        diagram.arrows += [Arrow(model, box) for box, tool in uses if tool["declaration"]]
        end = diagram.add("output", "end")
        for box, tool in uses:
            self._link(diagram, box, tool)
            if agent["report"] and tool["name"] == agent["report"]["renderer"]["tool"]:
                diagram.arrows.append(Arrow(box, end, "report"))
        if agent["judge"]:
            names = ", ".join(criterion["name"] for criterion in agent["judge"]["criteria"])
            judge = diagram.add(f"judge: {names}", "choice")
            diagram.arrows += [Arrow(model, judge, "answer"), Arrow(judge, end, "accepted")]
            if agent["judge"]["retries"]:
                diagram.arrows.append(Arrow(judge, model, "rejected"))
        else:
            diagram.arrows.append(Arrow(model, end, "answer"))
        diagram.arrows += [Arrow(box, end) for box, tool in uses if tool["ends_run"]]

    def _draw_graph(self, diagram: Diagram, graph: Graph, opening: str) -> None:
        if "schedule" in graph:
            diagram.title += f" ({graph['schedule']['concurrency']} nodes at a time)"
        start = diagram.add(opening, "end")
        boxes: dict[str, str] = {}
        handoffs = []
        for node in graph["nodes"]:
            box = boxes[node["name"]] = diagram.add(*self._node_box(node))
            diagram.arrows += _arrows_to(node, boxes, start)
            traits = node_traits(node)
            if traits.block:
                self._draw_block(diagram, box, traits.block)
            elif traits.call:
                tool = self._tools[traits.call["tool"]]
                self._link(diagram, box, tool)
                handoffs += [box] if tool_traits(tool).handoff else []
        end = diagram.add("output", "end")
        sources = dict.fromkeys(str(segments[0]) for segments in paths_in(graph["output"]))
        diagram.arrows += [Arrow(boxes[name], end) for name in sources if name in boxes]
        diagram.arrows += [Arrow(box, end, "handoff") for box in handoffs]

    def _draw_block(self, outer: Diagram, box: str, block: BlockNode) -> None:
        diagram = Diagram(f"{box}b", block["name"])
        self._drawn.append(diagram)
        outer.calls.append(Arrow(box, diagram.id))
        is_each = block["loop"] is not None and block["loop"]["kind"] == "each"
        self._draw_graph(diagram, block["graph"], "item" if is_each else "start")

    def _link(self, diagram: Diagram, box: str, tool: Tool) -> None:
        if (key := tool_traits(tool).workflow) in self._ids:
            diagram.calls.append(Arrow(box, self._ids[key]))

    def _node_box(self, node: Node) -> tuple[str, Shape]:
        looping = _looping(node_traits(node).loop)
        match node["kind"]:
            case "tool" | "each" | "repeat":
                return f"{node['name']}: {looping}{self._callee(node)}", "tool"
            case "block":
                return f"{node['name']}: {looping}block", "tool"
            case "route":
                return node["name"], "choice"
            case "value" | "first":
                return f"{node['name']}: {node['kind']}", "step"
            case "set":
                names = ", ".join(assignment["name"] for assignment in node["assignments"])
                return f"{node['name']}: set {names}", "step"

    def _callee(self, node: CallingNode) -> str:
        """What a node calls. The tool that a node becomes has no name that says anything."""
        tool = self._tools[node["tool"]]
        traits = tool_traits(tool)
        if traits.inline and traits.workflow:
            [main, *_] = models_of(self._spec["workflows"][traits.workflow])
            return f"model {_models(main.model)}"
        return _kind(tool) if traits.code and tool["name"] == node["name"] else tool["name"]


def _arrows_to(node: Node, boxes: dict[str, str], start: str) -> list[Arrow]:
    """The arrows into a node. One from outside its block comes from the block's start."""
    box, arrows = boxes[node["name"]], []
    for edge in node["edges"]:
        source, port = edge["source"], edge["port"]
        if source in boxes:
            arrows.append(Arrow(boxes[source], box, port or ""))
        elif port:
            arrows.append(Arrow(start, box, f"{source}.{port}"))
    drawn = {edge["source"] for edge in node["edges"]}
    others = [name for name in awaited_names(node) if name in boxes and name not in drawn]
    return arrows + [Arrow(boxes[name], box) for name in others] or [Arrow(start, box)]


def _looping(loop: Loop | None) -> str:
    return "" if loop is None else f"{loop['kind']} "


def _kind(tool: Tool) -> str:
    traits = tool_traits(tool)
    if traits.code:
        return traits.code["language"]
    return "handoff" if traits.handoff else tool["call_kind"]


def _models(model: Model) -> str:
    fallbacks = [fallback["model"] for fallback in model.get("fallbacks", [])]
    return ", else ".join(each["name"] for each in (model, *fallbacks))


def _quoted(text: str) -> str:
    """Mermaid reads HTML and Markdown in labels, so punctuation goes as entity codes."""
    return '"' + re.sub(r"[^\w :,.()-]", lambda found: f"#{ord(found[0])};", text) + '"'
