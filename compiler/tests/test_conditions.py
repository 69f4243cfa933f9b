"""What a condition that compares two values is frozen to, and which text stays text."""

import json

import pytest

from twincast.freeze.base.templates import needed_paths_in, paths_in
from twincast.snapshot import load_snapshot
from twincast_runtime.values.condition import holds
from twincast_runtime.values.work import finish


@pytest.fixture
def route_with(tmp_path):
    def route_with(keywords):
        nodes = {"pick": {"route": {"yes": {"at": "input", **keywords}}}, "other": {"value": 1}}
        workflow = {"twincast": 1, "name": "desk", "version": "1.0.0", "input_schema": {}}
        workflow["graph"] = {"nodes": nodes, "output": "{{ pick }}"}
        (tmp_path / "workflow.yaml").write_text(json.dumps(workflow))
        return load_snapshot(tmp_path).spec["graph"]["nodes"][-1]

    return route_with


@pytest.mark.parametrize(
    ("keywords", "other", "passing", "failing"),
    [
        ({"type": "string", "const": "{{ other }}"}, "a", "a", "{{ other }}"),
        ({"enum": [1, "{{ other }}", 2]}, {"a": 1}, {"a": 1}, 3),
        ({"minimum": "{{ other }}", "exclusiveMinimum": True}, 5, 6, 5),
        ({"items": [{"const": "{{ other }}"}]}, None, [None, 1], [1]),
        ({"properties": {"enum": {"maxLength": "{{ other }}"}}}, 1, {"enum": "😀"}, {"enum": "ab"}),
        ({"const": "{{ other }}", "nullable": True}, 7, None, 1),
        (
            {
                "$defs": {"same": {"const": "{{ other }}"}},
                "prefixItems": [{"$ref": "#/$defs/same"}, {"$ref": "#/$defs/same"}],
            },
            "a",
            ["a", "a"],
            ["a", 1],
        ),
    ],
)
def test_an_operand_keeps_its_meaning_through_lowering(
    route_with, keywords, other, passing, failing
):
    route = route_with(keywords)
    _, test = route["ports"][0]
    assert route["edges"] == [{"source": "other", "port": None}]
    assert finish(holds(test, {"input": passing, "other": other}))
    assert not finish(holds(test, {"input": failing, "other": other}))
    assert not finish(holds(test, {"input": passing}))


@pytest.mark.parametrize(
    "text", ["{{ name }}", "Dear {{ other }}", "{{ other }}!", "{{", "{{#if}}"]
)
def test_text_that_names_no_value_is_compared_as_it_is_written(route_with, text):
    nodes = route_with({"allOf": [{"const": text}, {"minLength": "{{ other }}"}]})
    assert finish(holds(nodes["ports"][0][1], {"input": text, "other": 1}))


def test_a_path_with_a_default_is_not_needed(route_with):
    ports = route_with({"minimum": "{{ other | default(0) }}"})["ports"]
    assert list(paths_in(ports)) == [["input"], ["other"]]
    assert list(needed_paths_in(ports)) == [["input"]]
