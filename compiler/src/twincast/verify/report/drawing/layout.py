"""Chooses each diagram's direction, has ELK lay it out, and reads the positions back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ....diagram.parts import Arrow, Block, Box, Diagram
from .captions import Caption, caption
from .elk import ElkGraph, run_elk
from .elk_graph import Direction, elk_graph

# A drawing is never scaled down, so a wider one has to be scrolled even on a desktop.
_PAGE_WIDTH = 1150


class Point(NamedTuple):
    x: float
    y: float


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class PlacedBox(NamedTuple):
    box: Box
    area: Area
    caption: Caption


class PlacedArrow(NamedTuple):
    """An arrow's corners, the points at which it forks from others, and the place of its label."""

    arrow: Arrow
    points: list[Point]
    forks: list[Point]
    label_area: Area | None
    caption: Caption


class Drawing(NamedTuple):
    """Where everything in a diagram is, in pixels. `frames` has the outer blocks first, by id."""

    width: float
    height: float
    frames: dict[str, Area]
    boxes: list[PlacedBox]
    arrows: list[PlacedArrow]


def lay_out(diagrams: Sequence[Diagram], node: Path) -> dict[str, Drawing]:
    """The drawings by their diagram's id, without any that ELK could not finish.

    A graph runs down the page and an agent across it, so that its tools make a column. One that
    comes out wider than the page is tried the other way too.
    """
    drawings = _lay_out(diagrams, node, turned=False)
    wide = [each for each in diagrams if each.id in drawings and _is_wide(drawings[each.id])]
    for diagram_id, turned in _lay_out(wide, node, turned=True).items():
        if turned.width < drawings[diagram_id].width:
            drawings[diagram_id] = turned
    return drawings


def _is_wide(drawing: Drawing) -> bool:
    return drawing.width > _PAGE_WIDTH


def _lay_out(diagrams: Sequence[Diagram], node: Path, *, turned: bool) -> dict[str, Drawing]:
    def direction(diagram: Diagram) -> Direction:
        return "DOWN" if (diagram.kind == "graph") != turned else "RIGHT"

    graphs = run_elk([elk_graph(each, direction(each)) for each in diagrams], node)
    pairs = zip(diagrams, graphs, strict=True)
    return {diagram.id: _drawing(diagram, graph) for diagram, graph in pairs if graph}


def _drawing(diagram: Diagram, graph: ElkGraph) -> Drawing:
    areas = {child["id"]: _area(child) for child in _descendants(graph)}
    return Drawing(
        graph["width"],
        graph["height"],
        {part.id: areas[part.id] for part in diagram.all_parts() if isinstance(part, Block)},
        [PlacedBox(box, areas[box.id], caption(box.name, box.remarks)) for box in diagram.boxes()],
        [_arrow(*pair) for pair in zip(diagram.arrows, graph["edges"], strict=False)],
    )


def _descendants(graph: ElkGraph) -> Iterator[ElkGraph]:
    for child in graph.get("children", []):
        yield child
        yield from _descendants(child)


def _arrow(arrow: Arrow, edge: ElkGraph) -> PlacedArrow:
    [section] = edge["sections"]
    corners = [section["startPoint"], *section.get("bendPoints", []), section["endPoint"]]
    return PlacedArrow(
        arrow,
        [Point(each["x"], each["y"]) for each in corners],
        [Point(each["x"], each["y"]) for each in edge.get("junctionPoints", [])],
        _area(edge["labels"][0]) if arrow.label else None,
        caption(arrow.label),
    )


def _area(shape: ElkGraph) -> Area:
    return Area(shape["x"], shape["y"], shape["width"], shape["height"])
