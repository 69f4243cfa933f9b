"""What the compiler makes of model nodes, blocks, schedules and handoffs."""

import json
from pathlib import Path

import pytest

from twincast.diagnostics import WorkflowError
from twincast.diagram import mermaid
from twincast.snapshot import load_snapshot
from twincast.verify.scenario.endpoints import all_sources

ROOT = Path(__file__).parents[2]
MODEL = {
    "provider": "openai-compatible",
    "name": "small",
    "base_url": "${LLM_URL}",
    "api_key": "${LLM_KEY}",
    "price": {"input": 1, "output": 2},
}
TOOLS = {name: {"http": {"url": "${SHOP_URL}/" + name}} for name in ("look", "pay")}
LOOK = {"tool": "look"}
ASK = {"prompt": "Answer.", "input": "{{ input }}"}


def write(folder, name="flow", **keys):
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps({"twincast": 1, "name": name, "version": "1.0.0", **keys}, indent=1))
    return path


def graph(folder, nodes, concurrency=1, **keys):
    section = {"concurrency": concurrency, "nodes": nodes, "output": "done"}
    return write(folder, **{"tools": TOOLS, "graph": section, **keys})


def codes(path):
    with pytest.raises(WorkflowError) as caught:
        load_snapshot(path)
    return [mistake.code for mistake in caught.value.diagnostics]


def chains(path):
    """Each chain as the names of its nodes, with the chains that it waits for."""
    frozen = load_snapshot(path).spec["graph"]
    names = [node["name"] for node in frozen["nodes"]]
    found = ["".join(names[at] for at in chain["nodes"]) for chain in frozen["schedule"]["chains"]]
    afters = [chain["after"] for chain in frozen["schedule"]["chains"]]
    return {name: [found[at] for at in after] for name, after in zip(found, afters, strict=True)}


def after(*names):
    return {**LOOK, "after": list(names)}


def test_nodes_that_wait_only_for_each_other_are_one_chain(tmp_path):
    nodes = {
        "s": LOOK,
        "a": after("s"),
        "b": after("s", "a"),
        "c": after("s"),
        "j": after("b", "c"),
    }
    assert chains(graph(tmp_path, nodes, 2)) == {"s": [], "ab": ["s"], "c": ["s"], "j": ["ab", "c"]}


def test_a_reader_of_the_state_keeps_its_place_among_the_nodes_that_set_it(tmp_path):
    nodes = {
        "a": {"value": "{{ run.state.x }}"},
        "b": {"set": {"x": "new"}},
        "c": {"graph": {"nodes": {"inner": {"value": "{{ run.state }}"}}, "output": 1}},
        "d": {"value": "{{ run.state.y }}"},
    }
    path = graph(tmp_path, nodes, 2, state={"x": "string", "y": "string"})
    assert chains(path) == {"abc": [], "d": []}


def test_only_after_orders_nodes_also_through_a_model_node(tmp_path):
    nodes = {"a": LOOK, "b": {**ASK, "tools": ["pay"]}, "c": ASK}
    guards = [{"tool": "pay", "only_after": "look"}]
    assert chains(graph(tmp_path, nodes, 2, model=MODEL, guards=guards)) == {"ab": [], "c": []}


def test_a_reference_with_a_default_orders_a_node_and_does_not_skip_it(tmp_path):
    path = graph(tmp_path, {"b": {"value": "{{ a | default(1) }}"}, "a": LOOK})
    first, second = load_snapshot(path).spec["graph"]["nodes"]
    assert (first["name"], second["name"], second["edges"]) == ("a", "b", [])


def agent_of(folder, **node):
    [workflow] = (
        load_snapshot(graph(folder, {"a": ASK | node}, model=MODEL)).spec["workflows"].values()
    )
    return workflow["agent"]


def test_a_model_node_inherits_all_but_the_price_of_another_model(tmp_path):
    assert agent_of(tmp_path, model={"temperature": 0})["prices"]["model"] == MODEL["price"]
    renamed = agent_of(tmp_path, model={"name": "large"})
    assert (renamed["model"]["name"], renamed["prices"]["model"]) == ("large", None)
    assert "LLM_KEY" in json.dumps(renamed)


def test_a_model_at_another_address_is_not_sent_the_key_of_the_default(tmp_path):
    own = {"provider": "openai-compatible", "name": "large", "base_url": "${OTHER_URL}"}
    agent = agent_of(tmp_path, model=own)
    assert "LLM_KEY" not in json.dumps(agent)
    assert (all_sources(agent), all_sources(agent_of(tmp_path))) == ({"a/model"}, {"model"})


def test_a_model_nodes_auth_replaces_the_key_of_the_default(tmp_path):
    agent = agent_of(tmp_path, model={"auth": {"basic": {"user": "${OTHER_KEY}"}}})
    assert "LLM_KEY" not in json.dumps(agent) and "OTHER_KEY" in json.dumps(agent)


def test_a_model_node_needs_a_model_and_a_model_needs_a_node(tmp_path):
    assert codes(graph(tmp_path, {"a": ASK})) == ["missing-key"]
    warnings = load_snapshot(graph(tmp_path, {"a": {"value": 1}}, model=MODEL, tools={})).warnings
    assert [warning.code for warning in warnings] == ["unused-model"]


def test_a_mistake_in_the_default_model_is_reported_once(tmp_path):
    path = graph(tmp_path, {"a": ASK, "b": ASK}, model=MODEL | {"temprature": 0})
    assert codes(path) == ["unknown-key"]


def test_a_model_node_may_have_the_name_of_its_tool(tmp_path):
    spec = load_snapshot(graph(tmp_path, {"look": ASK | {"tools": ["look"]}}, model=MODEL)).spec
    assert [tool["name"] for tool in spec["tools"]] == ["look", "pay", "look_2"]


def test_a_guard_cannot_name_a_node_that_two_blocks_have(tmp_path):
    block = {"graph": {"nodes": {"draft": ASK}, "output": 1}}
    guards = [{"tool": "draft", "approve": True}]
    path = graph(tmp_path, {"a": block}, model=MODEL, guards=guards, tools={})
    assert load_snapshot(path).warnings == []
    path = graph(tmp_path, {"a": block, "b": block}, model=MODEL, guards=guards)
    assert codes(path) == ["duplicate-tool"]


@pytest.mark.parametrize(
    ("node", "keys", "turns"),
    [
        (ASK, {}, None),
        (ASK, {"state": {"x": "string"}}, 1),
        (ASK | {"history": True}, {}, 20),
        (ASK | {"history": True}, {"history": {"turns": 3}}, 3),
    ],
)
def test_a_graph_recalls_only_what_it_needs(tmp_path, node, keys, turns):
    spec = load_snapshot(graph(tmp_path, {"a": node}, model=MODEL, **keys)).spec
    assert spec["graph"].get("history_turns") == turns


def test_an_agent_has_no_state(tmp_path):
    path = write(tmp_path, model=MODEL, prompt="Answer.", state={"x": "string"})
    assert codes(path) == ["conflicting-keys"]


def nested(depth):
    node = LOOK
    for level in range(depth):
        node = {"graph": {"nodes": {f"n{level}": node}, "output": "done"}}
    return {"top": node}


def test_blocks_nest_eight_deep(tmp_path):
    assert load_snapshot(graph(tmp_path, nested(8))).spec["graph"]["nodes"][0]["kind"] == "block"
    assert codes(graph(tmp_path, nested(9))) == ["too-deep"]


def test_the_nodes_of_blocks_count_towards_the_limit(tmp_path):
    block = {"graph": {"nodes": {f"n{at}": {"value": 1} for at in range(500)}, "output": 1}}
    assert codes(graph(tmp_path, {"a": block, "b": block})) == ["too-many-nodes"]


HANDOFF = {"tool": "desk"}


@pytest.mark.parametrize(
    "node",
    [
        HANDOFF | {"on_error": "sorry"},
        HANDOFF | {"each": "input | parse"},
        {"graph": {"nodes": {"inner": HANDOFF}, "output": 1}},
        ASK | {"tools": ["desk"]},
    ],
)
def test_a_handoff_stands_only_where_it_can_end_the_run(tmp_path, node):
    write(tmp_path, "desk", model=MODEL, prompt="Answer.")
    tools = {"desk": {"workflow": "desk.yaml", "handoff": True}}
    assert codes(graph(tmp_path, {"a": node}, model=MODEL, tools=tools)) == ["conflicting-keys"]


def test_a_handoff_to_a_graph_with_state_warns_that_it_is_not_kept(tmp_path):
    graph(tmp_path, {"a": {"value": 1}}, state={"x": "string"}, tools={})
    tools = {"desk": {"workflow": "flow.yaml", "handoff": True}}
    top = write(tmp_path, "top", model=MODEL, prompt="Answer.", tools=tools)
    assert [warning.code for warning in load_snapshot(top).warnings] == ["unkept-state"]


def mesh(folder, count):
    names = [f"agent-{number}" for number in range(count)]
    for name in names:
        tools = {
            each: {"workflow": f"{each}.yaml", "handoff": True} for each in names if each != name
        }
        write(folder, name, model=MODEL, prompt="Answer.", tools=tools)
    return folder / "agent-0.yaml"


def test_six_agents_may_all_name_each_other_and_twelve_are_refused_at_once(tmp_path):
    assert len(load_snapshot(mesh(tmp_path, 6)).spec["workflows"]) == 80
    assert "too-large" in codes(mesh(tmp_path, 12))


@pytest.mark.parametrize("handoffs", [(True, False), (False, True)])
def test_a_circle_with_a_plain_call_in_it_is_refused(tmp_path, handoffs):
    for name, other, handoff in zip(("one", "two"), ("two", "one"), handoffs, strict=True):
        tools = {other: {"workflow": f"{other}.yaml", "handoff": handoff}}
        write(tmp_path, name, model=MODEL, prompt="Answer.", tools=tools)
    assert codes(tmp_path / "one.yaml") == ["workflow-cycle"]


def test_the_diagram_shows_code_models_blocks_and_handoffs():
    book = mermaid(load_snapshot(ROOT / "examples" / "book-translation").spec)
    for label in ("parts: python", "translated: block, each, 4 at a time", "review: model granite"):
        assert f'"{label}"' in book
    assert book.count("\n    subgraph") == 1
    desk = mermaid(load_snapshot(ROOT / "examples" / "help-desk").spec)
    assert '"billing: handoff to billing"' in desk
