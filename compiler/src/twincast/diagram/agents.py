"""Draws an agent: its model, the tools that the model may call, and its judge."""

from __future__ import annotations

from twincast_runtime.spec import Agent, Workflow, tool_traits

from .callees import Callees, model_names
from .parts import Arrow, Box, Diagram, Shape


def draw_agent(diagram_id: str, workflow: Workflow, agent: Agent, callees: Callees) -> Diagram:
    diagram = Diagram(diagram_id, workflow["name"], "agent")
    arrows, end = diagram.arrows, f"{diagram_id}out"

    def add(name: str, shape: Shape, *remarks: str, calls: str | None = None) -> str:
        box = Box(f"{diagram_id}n{len(diagram.parts)}", name, shape, remarks, calls)
        diagram.parts.append(box)
        return box.id

    start, model = add("input", "end"), add("model", "step", model_names(agent["model"]))
    arrows.append(Arrow(start, model))
    for tool in workflow["tools"]:
        box = add(tool["name"], "tool", callees.kind_of(tool), calls=callees.diagram_of(tool))
        if tool["declaration"]:
            arrows.append(Arrow(model, box))
        if agent["report"] and tool["name"] == agent["report"]["renderer"]["tool"]:
            arrows += [Arrow(model, box, "rows"), Arrow(box, end, "report")]
        elif tool["ends_run"]:
            arrows.append(Arrow(box, end, "handoff" if tool_traits(tool).handoff else "result"))
    if agent["judge"]:
        names = ", ".join(criterion["name"] for criterion in agent["judge"]["criteria"])
        judge = add("judge", "choice", names)
        arrows += [Arrow(model, judge, "answer"), Arrow(judge, end, "accepted")]
        if agent["judge"]["retries"]:
            arrows.append(Arrow(judge, model, "rejected"))
    else:
        arrows.append(Arrow(model, end, "answer"))
    diagram.parts.append(Box(end, "output", "end"))
    return diagram
