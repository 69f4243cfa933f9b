"""States a diagram as a graph for ELK. That has sizes and our own ids, and none of the user's text.

The options are described at https://eclipse.dev/elk/reference/options.html
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import Literal, TypeAlias

from ....diagram.parts import Arrow, Block, Box, Diagram
from .captions import caption
from .elk import ElkGraph

Direction: TypeAlias = Literal["DOWN", "RIGHT"]

_BOX_PADDING = (20, 12)
_LABEL_PADDING = 6
_ROOM_FOR_AN_ARROWHEAD = 12

# ELK does not hand these down from a graph to its blocks.
_SPACING = {
    "elk.spacing.nodeNode": 16,
    "elk.spacing.edgeNode": 12,
    "elk.spacing.edgeEdge": 10,
    "elk.layered.spacing.nodeNodeBetweenLayers": 20,
    "elk.layered.spacing.edgeNodeBetweenLayers": 14,
    "elk.layered.spacing.edgeEdgeBetweenLayers": 10,
}

# This makes a drawing about a third narrower than the default does, but is slow for many arrows.
_COMPACT = {"elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX"}
_MOST_ARROWS_FOR_COMPACT = 150

_WHOLE = {
    "elk.algorithm": "layered",
    "elk.hierarchyHandling": "INCLUDE_CHILDREN",
    "elk.json.shapeCoords": "ROOT",
    "elk.json.edgeCoords": "ROOT",
    "elk.padding": "[top=4,left=4,bottom=4,right=4]",
    # The one cycle is a judge's rejection, and that is the arrow which must go backwards.
    "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
}


def elk_graph(diagram: Diagram, direction: Direction) -> ElkGraph:
    ports: dict[str, dict[str, None]] = {}
    trunks = _trunks(diagram.arrows)
    for arrow, port in zip(diagram.arrows, trunks, strict=True):
        ports.setdefault(arrow.source, {})[port] = None
    arriving = Counter(arrow.target for arrow in diagram.arrows)
    placing = {**_SPACING, **(_COMPACT if len(diagram.arrows) <= _MOST_ARROWS_FOR_COMPACT else {})}

    def child(part: Box | Block) -> ElkGraph:
        own = ports.get(part.id, {})
        node: ElkGraph = {"id": part.id, "ports": [{"id": port} for port in own]}
        if isinstance(part, Block):
            return node | {"layoutOptions": placing, "children": list(map(child, part.parts))}
        return node | _box(part, max(arriving[part.id], len(own)), direction)

    options = {**_WHOLE, **placing, "elk.direction": direction}
    if diagram.kind == "agent":
        options["elk.layered.considerModelOrder.strategy"] = "NODES_AND_EDGES"
    return {
        "id": diagram.id,
        "layoutOptions": options,
        "children": list(map(child, diagram.parts)),
        "edges": [*map(_edge, count(), diagram.arrows, trunks), *_unseen_edges(diagram)],
    }


def _unseen_edges(diagram: Diagram) -> Iterator[ElkGraph]:
    """Edges that are not drawn. They keep a block's head above the nodes that start it."""
    for block in diagram.all_parts():
        if isinstance(block, Block):
            head, *others = block.parts
            siblings = {part.id for part in block.parts}
            led = {arrow.target for arrow in diagram.arrows if arrow.source in siblings}
            for part in others:
                if (part.parts[0] if isinstance(part, Block) else part).id not in led:
                    yield {"id": f"to-{part.id}", "sources": [head.id], "targets": [part.id]}


def _box(box: Box, arrows_on_a_side: int, direction: Direction) -> ElkGraph:
    text = caption(box.name, box.remarks)
    size = {"width": text.width + _BOX_PADDING[0], "height": text.height + _BOX_PADDING[1]}
    side = "width" if direction == "DOWN" else "height"
    size[side] = max(size[side], (arrows_on_a_side + 1) * _ROOM_FOR_AN_ARROWHEAD)
    if box.shape != "end":
        return size
    layer = "FIRST" if box.name == "input" else "LAST"
    return {**size, "layoutOptions": {"elk.layered.layering.layerConstraint": layer}}


def _trunks(arrows: list[Arrow]) -> list[str]:
    """The port by which each arrow leaves. Like arrows from one box share it, and fork later.

    No two arrive by one port, since a line that both joins and forks would show false edges.
    """
    numbers: dict[Arrow, int] = {}
    alike = (arrow._replace(target="") for arrow in arrows)
    return [f"p{numbers.setdefault(arrow, len(numbers))}" for arrow in alike]


def _edge(index: int, arrow: Arrow, port: str) -> ElkGraph:
    edge: ElkGraph = {"id": f"e{index}", "sources": [port], "targets": [arrow.target]}
    if not arrow.label:
        return edge
    text = caption(arrow.label)
    label = {
        # ELK gives no room to a label without text.
        "text": "label",
        "width": text.width + _LABEL_PADDING,
        "height": text.height,
        "layoutOptions": {"elk.edgeLabels.inline": True},
    }
    return edge | {"labels": [label]}
