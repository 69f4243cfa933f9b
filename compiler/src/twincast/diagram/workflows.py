"""The diagrams of a snapshot."""

from __future__ import annotations

from twincast_runtime.spec import Spec, Workflow

from .agents import draw_agent
from .callees import Callees
from .graphs import draw_graph
from .parts import Diagram


def diagrams(spec: Spec) -> list[Diagram]:
    """A diagram for the top workflow, then one for each sub-workflow, however often it is used."""
    callees = Callees(spec)
    others = [(diagram_id, spec["workflows"][key]) for key, diagram_id in callees.ids.items()]
    return [_draw(diagram_id, each, callees) for diagram_id, each in [("w0", spec), *others]]


def _draw(diagram_id: str, workflow: Workflow, callees: Callees) -> Diagram:
    if agent := workflow["agent"]:
        return draw_agent(diagram_id, workflow, agent, callees)
    assert workflow["graph"]
    return draw_graph(diagram_id, workflow, workflow["graph"], callees)
