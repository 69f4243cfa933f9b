"""What the compiler does with workflows that use workflows, and with large graphs."""

import json
from pathlib import Path

import pytest

from twincast.diagnostics import WorkflowError
from twincast.diagram import mermaid
from twincast.snapshot import load_snapshot

WORKFLOWS = Path(__file__).parents[2] / "shared-fixtures" / "workflows"


def write(folder, name, uses=(), **keys):
    workflow = {
        "twincast": 1,
        "name": f"flow-{name}",
        "version": "1.0.0",
        "model": {"provider": "openai-compatible", "name": "m", "base_url": "${LLM_URL}"},
        "prompt": "Answer.",
        "tools": {f"use{index}": {"workflow": f"{use}.yaml"} for index, use in enumerate(uses)},
        **keys,
    }
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps(workflow, indent=1))
    return path


def mistakes(path):
    with pytest.raises(WorkflowError) as caught:
        load_snapshot(path)
    return caught.value.diagnostics


def chain(folder, depth, width=1):
    write(folder, depth)
    for level in reversed(range(depth)):
        top = write(folder, level, [level + 1] * width)
    return top


def test_a_workflow_used_twice_is_stored_once_with_its_variables():
    spec = load_snapshot(WORKFLOWS / "nested").spec
    names = sorted(workflow["name"] for workflow in spec["workflows"].values())
    assert names == ["hurried", "impatient", "panel", "patient", "review", "specialist"]
    variables = {variable["name"]: variable for variable in spec["variables"]}
    assert variables["SPECIALIST_KEY"]["secret"]
    assert variables["EDITION"]["default"] == "2026"


def test_a_cycle_is_refused_with_its_path(tmp_path):
    write(tmp_path, "b", ["a"])
    [mistake] = mistakes(write(tmp_path, "a", ["b"]))
    assert mistake.code == "workflow-cycle"
    assert [Path(step).name for step in mistake.cause.split(" → ")[1:]] == ["b.yaml", "a.yaml."]


def test_eight_levels_are_allowed_however_wide(tmp_path):
    assert len(load_snapshot(chain(tmp_path, 8, width=8)).spec["workflows"]) == 8


def test_nine_levels_are_not(tmp_path):
    assert [mistake.code for mistake in mistakes(chain(tmp_path, 9))] == ["too-deep"]


def test_depth_counts_a_workflow_that_was_frozen_higher_up(tmp_path):
    chain(tmp_path, 8)
    assert [mistake.code for mistake in mistakes(write(tmp_path, "top", [1, 0]))] == ["too-deep"]


def test_a_mistake_is_reported_in_the_file_that_has_it(tmp_path):
    write(tmp_path, "inner", prompt="{{ nothing }}")
    found = mistakes(write(tmp_path, "outer", ["inner", "missing"]))
    assert {(Path(mistake.file).name, mistake.code) for mistake in found} == {
        ("inner.yaml", "unknown-path"),
        ("outer.yaml", "unreadable-file"),
    }


def test_a_variable_cannot_be_declared_in_two_ways(tmp_path):
    write(tmp_path, "inner", env={"LLM_URL": {"default": "https://a.example/v1"}})
    outer = write(tmp_path, "outer", ["inner"], env={"LLM_URL": {"default": "https://b.example"}})
    assert [mistake.code for mistake in mistakes(outer)] == ["conflicting-variable"]


def test_a_sub_workflows_clock_is_read_by_the_run(tmp_path):
    write(tmp_path, "inner", prompt="It is {{ run.now }}.")
    assert load_snapshot(write(tmp_path, "outer", ["inner"])).spec["reads_clock"]


@pytest.mark.parametrize("count", [1000, 1001])
def test_a_graph_has_at_most_a_thousand_nodes(tmp_path, count):
    nodes = {f"n{index}": {"value": f"{{{{ n{index + 1} }}}}"} for index in range(count - 1)}
    graph = {"nodes": {**nodes, f"n{count - 1}": {"value": "end"}}, "output": "{{ n0 }}"}
    path = write(tmp_path, "long", model=None, prompt=None, graph=graph)
    if count > 1000:
        assert [mistake.code for mistake in mistakes(path)] == ["too-many-nodes"]
    else:
        assert load_snapshot(path).spec["graph"]["nodes"][0]["name"] == "n999"


def test_the_diagram_shows_ports_and_each_sub_workflow_once():
    assert '-->|"large"|' in mermaid(load_snapshot(WORKFLOWS / "graph").spec)
    drawing = mermaid(load_snapshot(WORKFLOWS / "nested").spec)
    assert drawing.count('["specialist"]') == 1
    assert drawing.count("-.-o") == 7


def test_a_name_stays_text_in_the_diagram(tmp_path):
    model = {"provider": "openai-compatible", "name": 'a"]<b>', "base_url": "${LLM_URL}"}
    drawing = mermaid(load_snapshot(write(tmp_path, "odd", model=model)).spec)
    assert '["model: a#34;#93;#60;b#62;"]' in drawing
