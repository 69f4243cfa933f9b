"""The diagram on the page of `verify --html`: its arrows, and where they are drawn."""

import shutil
from pathlib import Path

import pytest
from support.drawings import faults_of, is_within, random_graph, write_workflow

from twincast.diagram import diagrams
from twincast.diagram.parts import Block
from twincast.snapshot import load_snapshot
from twincast.verify.report.drawing.layout import lay_out

ROOT = Path(__file__).parents[2]
NODE = Path(shutil.which("node"))
LOOK = {"look": {"args": {"id": "string"}, "http": {"url": "${SHOP_URL}/{{ id }}"}}}


def diagram_of(folder, graph, **keys):
    path = write_workflow(folder, input_schema={"type": "object"}, graph=graph, **keys)
    return diagrams(load_snapshot(path).spec)[0]


def arrows_of(diagram):
    """Each as (source, target, label, dependency), by name."""
    names = {part.id: part.name for part in diagram.all_parts()}
    for block in diagram.all_parts():
        if isinstance(block, Block):
            names[block.parts[-1].id] = f"{block.name}/output"
    assert len(set(diagram.arrows)) == len(diagram.arrows)
    return {(names[source], names[target], *rest) for source, target, *rest in diagram.arrows}


def lines_of(diagram):
    return {" ".join(filter(None, arrow)).removesuffix(" needed") for arrow in arrows_of(diagram)}


@pytest.mark.parametrize("seed", range(30))
def test_the_arrows_are_exactly_the_references_that_were_written(tmp_path, seed):
    graph, edges = random_graph(seed, 25)

    assert arrows_of(diagram_of(tmp_path, graph)) == {
        (*edge, "needed" if is_needed else "optional") for *edge, is_needed in edges
    }


def test_item_and_last_come_from_the_loop_that_gives_them(tmp_path):
    until = {"until": {"at": "last.done"}, "max": 2}
    inner = {
        "own": {"each": "input.ids", "tool": "look", "with": {"id": "{{ item }}"}},
        "over": {"each": "item.ids", "value": "{{ item }}"},
        "again": {"repeat": until, "tool": "look", "with": {"id": "{{ item }}{{ index }}"}},
        "pages": {"repeat": until, "graph": {"nodes": {"n": {"value": 1}}, "output": "{{ last }}"}},
    }
    nodes = {"all": {"each": "input.ids", "graph": {"nodes": inner, "output": "{{ index }}"}}}

    assert lines_of(diagram_of(tmp_path, {"nodes": nodes, "output": "Done"}, tools=LOOK)) == {
        "input all",
        "input own",
        "all over item",
        "all again item",
        "pages pages/output last",
        "all all/output index",
    }


@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_node_that_reads_the_state_follows_the_one_that_sets_it(tmp_path, concurrency):
    nodes = {
        "keep": {"set": {"count": 1}},
        "apart": {"value": 2},
        "read": {"value": "{{ run.state.count }}"},
    }
    graph = {"concurrency": concurrency, "nodes": nodes, "output": ["{{ read }}"]}

    diagram = diagram_of(tmp_path, graph, state={"count": {"type": "integer", "default": 0}})

    assert lines_of(diagram) == {"keep read order", "read output"}


def test_nothing_is_hidden_in_the_drawings_of_real_and_random_workflows(tmp_path):
    files = [*ROOT.glob("examples/*/workflow.yaml")]
    for name in ("blocks", "graph", "handoffs", "nested", "side-by-side"):
        files.append(ROOT / "shared-fixtures" / "workflows" / name)
    drawn = [diagram for file in files for diagram in diagrams(load_snapshot(file).spec)]
    drawn += [diagram_of(tmp_path, random_graph(seed, 20)[0]) for seed in range(4)]
    for number, diagram in enumerate(drawn):
        diagram.id = f"diagram{number}"

    drawings = lay_out(drawn, NODE)

    for diagram in drawn:
        drawing = drawings[diagram.id]
        assert [line.arrow for line in drawing.arrows] == diagram.arrows
        assert list(faults_of(drawing)) == [], diagram.title
        areas = {placed.box.id: placed.area for placed in drawing.boxes} | drawing.frames
        for block in (part for part in diagram.all_parts() if isinstance(part, Block)):
            assert all(is_within(areas[part.id], areas[block.id]) for part in block.parts)
