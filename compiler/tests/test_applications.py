"""What the compiler makes of streams, files and host functions."""

import json

import pytest

from twincast.diagnostics import WorkflowError
from twincast.emit.build import build
from twincast.emit.errors import EmitError
from twincast.release.diff import compare
from twincast.snapshot import load_snapshot

MODEL = {"provider": "openai-compatible", "name": "m", "base_url": "${LLM_URL}", "stream": True}
AGENT = {"model": MODEL, "prompt": "Help."}
ASK = {"prompt": "Answer.", "input": "{{ input }}"}
ROUTE = {"route": {"long": {"at": "input", "minLength": 9}}}


def write(folder, name="flow", **keys):
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"twincast": 1, "name": name, "version": "1.0.0", **keys}, indent=1))
    return path


def freeze(folder, **keys):
    return load_snapshot(write(folder, **keys))


def mistakes(folder, **keys):
    with pytest.raises(WorkflowError) as caught:
        freeze(folder, **keys)
    return [mistake.cause for mistake in caught.value.diagnostics]


@pytest.mark.parametrize(
    ("nodes", "output", "streams"),
    [
        ({"a": ASK, "b": ASK}, "{{ a }}", ["a"]),
        ({"a": ASK, "b": ASK}, "{{ a }} and {{ b }}!", ["b"]),
        ({"a": ASK, "b": {"value": "{{ a }}"}}, "{{ b | default('') }}", ["a"]),
        ({"b": {"graph": {"nodes": {"a": ASK}, "output": "{{ a }}"}}}, "{{ b }}", ["b/a"]),
        ({"a": ASK, "b": ASK, "c": {"first": ["a", "b"]}}, "{{ c }}", ["a"]),
        (
            {
                "r": ROUTE,
                "x": {"value": 1, "after": "r.long"},
                "a": {**ASK, "after": "x"},
                "b": {**ASK, "after": "r.otherwise"},
                "c": {"first": ["a", "b"]},
            },
            "{{ c }}",
            ["a", "b"],
        ),
        ({"a": ASK}, "{{ a | length }}", None),
        ({"a": ASK}, {"answer": "{{ a }}"}, None),
        ({"a": {**ASK, "model": {"stream": False}}, "b": ASK}, "{{ a }}", None),
        ({"a": {**ASK, "repeat": {"until": {"at": "last"}, "max": 2}}}, "{{ a }}", None),
    ],
)
def test_only_a_node_whose_value_is_the_output_streams(tmp_path, nodes, output, streams):
    frozen = freeze(tmp_path, model=MODEL, graph={"nodes": nodes, "output": output})
    assert frozen.spec.get("streams") == streams


@pytest.mark.parametrize(
    ("guard", "in_agent", "in_graph"),
    [
        ({"deny": "x"}, False, False),
        ({"redact": "email", "check": "output"}, False, False),
        ({"redact": "email", "check": "tool_result"}, True, False),
        ({"deny": "x", "check": ["input", "tool_args"]}, True, True),
    ],
)
def test_text_that_a_guard_has_yet_to_read_does_not_stream(tmp_path, guard, in_agent, in_graph):
    agent = freeze(tmp_path, **AGENT, guards=[guard])
    graph = freeze(
        tmp_path, model=MODEL, guards=[guard], graph={"nodes": {"a": ASK}, "output": "{{ a }}"}
    )
    assert ("streams" in agent.spec, "streams" in graph.spec) == (in_agent, in_graph)


def test_an_agent_streams_from_a_handoff_that_has_no_output_guard(tmp_path):
    write(tmp_path, "open", **AGENT)
    write(tmp_path, "guarded", **AGENT, guards=[{"deny": "x"}])
    tools = {name: {"workflow": f"{name}.yaml", "handoff": True} for name in ("open", "guarded")}
    tools["asked"] = {"workflow": "open.yaml"}
    assert freeze(tmp_path, **AGENT, tools=tools).spec["streams"] == ["open"]


@pytest.mark.parametrize("accept", [["Image/JPG", ".PDF", "csv"], "image/jpeg, .pdf,text/csv"])
def test_accept_is_read_as_people_write_it(tmp_path, accept):
    rule = freeze(tmp_path, **AGENT, files={"accept": accept}).spec["files"]
    assert rule["accept"] == ["image/jpeg", "application/pdf", "text/csv"]


def test_files_must_be_both_declared_and_used(tmp_path):
    graph = {"nodes": {"a": {**ASK, "files": True}}, "output": "{{ a }}"}
    assert mistakes(tmp_path, model=MODEL, graph=graph) == ["The workflow takes no files."]
    unused = freeze(tmp_path, model=MODEL, files={}, graph={**graph, "nodes": {"a": ASK}})
    assert [warning.code for warning in unused.warnings] == ["unused-files"]


@pytest.mark.parametrize(
    ("keys", "sections", "is_shown"),
    [
        ({}, {}, False),
        ({"files": True}, {}, True),
        ({}, {"files": {}}, True),
        ({"files": False}, {"files": {}}, False),
        ({"artifact": True}, {"files": {}}, False),
    ],
)
def test_a_services_image_is_shown_only_where_the_workflow_expects_files(
    tmp_path, keys, sections, is_shown
):
    chart = {"http": {"url": "${SHOP_URL}/chart"}, **keys}
    [tool] = freeze(tmp_path, **AGENT, **sections, tools={"chart": chart}).spec["tools"]
    assert tool.get("shows_files", False) == is_shown


def test_one_name_is_one_function_in_all_the_workflows(tmp_path):
    find = {"host": True, "args": {"id": "string"}}
    write(tmp_path, "inner", **AGENT, tools={"find": find})
    inner = {"inner": {"workflow": "inner.yaml"}}
    described = {**find, "args": {"id": {"type": "string", "description": "Its id."}}}
    assert not freeze(tmp_path, **AGENT, tools={**inner, "find": described}).warnings
    [cause] = mistakes(
        tmp_path, **AGENT, tools={**inner, "find": {**find, "args": {"id": "integer"}}}
    )
    assert "has a host function `find` too, with other arguments" in cause


def test_a_desktop_bundle_is_refused_where_nobody_could_lend_the_functions(tmp_path):
    frozen = freeze(tmp_path, **AGENT, tools={"find": {"host": True}})
    with pytest.raises(EmitError, match="host functions: find"):
        build(frozen, tmp_path / "dist", mcpb=True)


def lending(**args):
    return {"tools": {"find": {"host": True, "args": args}}}


@pytest.mark.parametrize(
    ("old", "new", "bump"),
    [
        ({}, lending(), "major"),
        (lending(), {}, "minor"),
        (lending(id="string"), lending(id="string", limit="integer"), "major"),
        (lending(id="number"), lending(id="integer"), "minor"),
        ({}, {"files": {}}, "minor"),
        ({"files": {}}, {}, "major"),
        ({"files": {"accept": "image/png"}}, {"files": {"accept": "image/*", "max": 30}}, "minor"),
        ({"files": {"accept": "image/*"}}, {"files": {"accept": "image/png"}}, "major"),
        ({"files": {}}, {"files": {"max": 1}}, "major"),
    ],
)
def test_a_change_that_asks_more_of_the_application_is_major(tmp_path, old, new, bump):
    before, after = (freeze(tmp_path, **AGENT, **keys).spec for keys in (old, new))
    assert compare(before, after).bump == bump
