"""The key `nodes` of a scenario: which reply a node gets, and what a mistaken entry is told."""

import pytest
from support.packages import ROOT, WORKFLOWS

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario, Script
from twincast.verify.scenario.load import load_scenarios
from twincast.verify.scenario.steps import find_reply, parse_step

SCRIPT = Script(
    tools={"weigh": [{"text": "first"}, {"text": "second"}], "ship": {"text": "any"}},
    nodes={"sent": [{}, {}, {"tools": {"weigh": {"text": "own"}}}]},
)

SAY, PAID = {"say": "Fine."}, {"text": "paid"}
PAYING = """
twincast: 1
name: paying
version: 1.0.0
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}"}
input_schema: {type: array}
tools:
  pay: {description: Pay., http: {method: POST, url: "${BANK_URL}/pay"}}
graph:
  nodes:
    paid:
      each: input
      graph:
        nodes:
          ask: {prompt: Check it., input: "{{ item }}"}
          size: {route: {some: {at: item, minimum: 1}}}
          payment: {tool: pay, after: size.some}
        output: "{{ ask }}"
  output: "{{ paid }}"
"""


@pytest.mark.parametrize(
    ("step", "text"),
    [
        ("1.node.sent.1/1.tool.weigh.1", "first"),
        ("2.branch.2/2.node.sent.2/1.tool.weigh.1", "second"),
        ("3.node.sent.3/1.tool.weigh.1", "own"),
        ("3.node.sent.3/2.tool.ship.1", "any"),
    ],
)
def test_a_pass_takes_its_own_reply_or_else_the_next_of_the_tools(step, text):
    assert find_reply(SCRIPT, parse_step(step))[1].text == text


@pytest.mark.parametrize(
    ("workflow", "entry", "told"),
    [
        ("side-by-side", "stok: {}", "no node named `stok`. Did you mean `stock`?"),
        ("side-by-side", "speed: {}", "`speed` is neither a block nor a node that calls beside"),
        ("side-by-side", "stock: {tools: {weigh: {}}}", "does not call weigh. It calls look_up."),
        ("side-by-side", "stock: {json: 1}", "json"),
        ("blocks", "reply: {tools: {reply: {}}}", "Put its replies under `tools`."),
        ("blocks", "translated: [{model: [{say: A}]}]", "by the name of the model node"),
        ("blocks", "polished: {tools: {draft: {}}}", "does not call draft. It calls draft_2."),
    ],
)
def test_a_mistaken_entry_is_refused_at_its_line(workflow, entry, told, tmp_path):
    (tmp_path / "case.yaml").write_text(f"input: {{}}\nnodes:\n  {entry}\n", encoding="utf-8")

    with pytest.raises(WorkflowError) as raised:
        load_scenarios(load_snapshot(WORKFLOWS / workflow).spec, tmp_path)

    [diagnostic] = raised.value.diagnostics
    assert diagnostic.line == 3
    assert told in f"{diagnostic.cause} {diagnostic.fix}"


def test_the_example_in_the_docs_passes(tmp_path):
    page = (ROOT / "docs/guides/scenarios.md").read_text(encoding="utf-8")
    example = page.partition("\n## Graphs\n")[2].split("```text\n")[1].split("```")[0]
    (tmp_path / "case.yaml").write_text(example, "utf-8")
    frozen = load_snapshot(WORKFLOWS / "side-by-side")

    [verdict] = run_from_source(frozen, load_scenarios(frozen.spec, tmp_path))

    assert verdict.problems == []
    assert verdict.reference.result["final_output"]["sent"] == ["sent slow", "kept b"]


def test_nodes_that_share_a_list_are_named():
    replies = [{"json": {"customer": "kim", "price": 1}}, {"text": "Kim"}]
    tools = {"look_up": replies, "check_address": {}}
    scenario = Scenario(input={"id": "A-1", "boxes": []}, tools=tools)

    [verdict] = run_from_source(load_snapshot(WORKFLOWS / "side-by-side"), {"case": scenario})

    assert [problem.message for problem in verdict.problems] == [
        "The run never asked for tools.look_up, reply 2. Each node and pass counts its own calls, "
        "so 3 calls in `customer`, `order`, `stock` took tools.look_up, reply 1. "
        "Give them their replies under `nodes`."
    ]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"tools": {"ask": {"model": [SAY, SAY]}, "pay": {}}}, "calls in `paid` took tools.ask"),
        ({"tools": {"ask": {"model": [SAY]}, "pay": [PAID, PAID]}}, "Write `{}` for one that"),
        ({"nodes": {"paid": [{}, {}, {}, {"tools": {"pay": PAID}}]}}, "paid, pass 4, tools.pay"),
    ],
)
def test_a_reply_in_the_wrong_place_for_its_pass_is_explained(tmp_path, keys, expected):
    (tmp_path / "workflow.yaml").write_text(PAYING, "utf-8")
    scenario = Scenario.model_validate({"input": [1, 0, 2], **keys})

    [verdict] = run_from_source(load_snapshot(tmp_path), {"case": scenario})

    assert expected in " ".join(problem.message for problem in verdict.problems)
