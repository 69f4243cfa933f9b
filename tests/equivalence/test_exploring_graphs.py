"""Generated scenarios for blocks, state, model nodes, handoffs and code."""

from pathlib import Path

import pytest
from support.packages import WORKFLOWS

from twincast.snapshot import load_snapshot
from twincast.verify.generate.coverage import coverage
from twincast.verify.generate.precedents import precedent_of
from twincast.verify.generate.responder import capture_drafts, unscripted_from
from twincast.verify.generate.scenarios import generate
from twincast.verify.generate.shrink import as_a_file, shrink
from twincast.verify.generate.targets import Target, reached_by, targets
from twincast.verify.generate.turns import draft_scenario
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios
from twincast.verify.scenario.save import scenario_text

BLOCKS = Path(__file__).with_name("explored-blocks")
CODE = Path(__file__).with_name("explored-code")

HEAD = """
twincast: 1
name: small
version: 1.0.0
tools:
  look: {http: {url: "${SHOP_URL}/look"}}
  pay: {http: {method: POST, url: "${SHOP_URL}/pay"}}
"""


def snapshot_of(folder, text):
    (folder / "workflow.yaml").write_text(HEAD + text, encoding="utf-8")
    return load_snapshot(folder)


def is_guessed(frozen, target, written=None):
    """Whether one of a few guesses reaches the target, starting from the written scenario."""
    verdicts = run_from_source(frozen, {"written": written}) if written else []
    precedents = [precedent_of(written, each.reference) for each in verdicts]
    for seed in map(str, range(12)):
        draft = draft_scenario(frozen.spec, [target], seed, 0, precedents)
        [run] = capture_drafts(frozen, {"": unscripted_from(frozen.spec, draft, seed)}).values()
        if target in reached_by(run.observation):
            return True
    return False


def unreached(frozen, scenarios):
    verdicts = run_from_source(frozen, scenarios, scripted=scenarios)
    assert {each.name: each.problems for each in verdicts if each.problems} == {}
    covered = coverage(frozen.spec, verdicts)
    return [str(target) for target, runs in covered.runs.items() if not runs], covered


def test_saved_scenarios_reach_all_that_lies_in_blocks_and_behind_the_state(tmp_path):
    frozen = load_snapshot(BLOCKS)
    for number, scenario in enumerate(generate(frozen).values()):
        text = scenario_text(as_a_file(frozen.spec, scenario), "Generated.")
        (tmp_path / f"{number}.yaml").write_text(text, encoding="utf-8")

    missed, covered = unreached(frozen, load_scenarios(frozen.spec, tmp_path))

    assert missed == []
    assert "crates/boxes/load (heavy)" in map(str, covered.reached("ports"))


def test_only_what_a_run_could_reach_is_a_target():
    blocks, beside = (
        list(map(str, targets(load_snapshot(WORKFLOWS / name).spec)))
        for name in ("blocks", "side-by-side")
    )

    assert {"refunded/refund (blocked)", "주제 (invalid)", "guards[0]"} <= set(blocks)
    # Only a model calls `refund`, and `item` is never absent.
    assert {"refund (ok)", "draft (invalid)", "refunded/guards[0]"}.isdisjoint(blocks)
    # The address is always checked before a box is shipped.
    assert [name for name in beside if name.startswith("guards")] == ["guards[1]", "guards[2]"]


def test_a_difference_in_a_block_shrinks_to_its_pass_and_the_turn_that_it_needs(monkeypatch):
    monkeypatch.setattr("twincast.verify.generate.shrink._ROUNDS", 3)
    monkeypatch.setattr("twincast.verify.generate.shrink._CANDIDATES", 20)
    frozen = load_snapshot(WORKFLOWS / "side-by-side")
    boxes = ["the first box, which is a long one", "*", "the last box, which is long too"]
    replies = {"look_up": {"json": {"price": 7}}, "check_address": {}}
    turn = {"input": {"id": "A", "boxes": []}, "tools": replies}
    passes = [{"tools": {"weigh": {"status": 404, "text": "No box " * 9}}}] * 3
    draft = Scenario(
        earlier=[turn, turn],
        input={"id": "A", "boxes": boxes},
        tools=replies,
        nodes={"sent": passes},
    )
    [(large, _)] = capture_drafts(frozen, {"": unscripted_from(frozen.spec, draft, "")}).values()

    def weighs_an_asterisk_after_a_turn(candidates):
        return [
            verdict.name
            for verdict in run_from_source(frozen, candidates)
            if verdict.passed
            and any("%2A" in sent[0].target for sent in verdict.reference.requests.values())
            and (verdict.reference.result["final_output"] or {}).get("prices", [0])[0] == 7
        ]

    small = shrink(frozen, large, weighs_an_asterisk_after_a_turn)

    assert weighs_an_asterisk_after_a_turn({"small": small}) == ["small"]
    assert (small.input["boxes"], len(small.earlier)) == (["*"], 1)


def test_what_no_guess_gets_through_is_named_and_a_written_scenario_leads_there(monkeypatch):
    monkeypatch.setattr("twincast.verify.generate.search._PATIENCE", 24)
    frozen = load_snapshot(CODE)
    hello = Scenario(
        input={"text": "Hi", "voucher": "hello"},
        tools={"answer": {"model": [{"say": '{"intent": "chat"}'}]}, "redeem": {"text": "Done"}},
    )

    missed, covered = unreached(frozen, generate(frozen))
    missed_after, _ = unreached(frozen, generate(frozen, written={"hello": hello}))

    behind_a_hash = ["redeem (ok)", "redeem (error)", "redeem (unknown)", "voucher (valid)"]
    assert missed == list(map(str, covered.behind_code)) == behind_a_hash
    assert "redeem (ok, error, unknown), voucher (valid)" in covered.advice()
    assert missed_after == []


def comparing(condition):
    return f"""
input_schema: {{type: object, properties: {{limit: {{type: number}}}}, required: [limit]}}
graph:
  nodes:
    amount: {{javascript: "export const main = () => 30 * 29"}}
    gate: {{route: {{fits: {condition}}}}}
    paid: {{tool: pay, after: gate.fits}}
  output: {{paid: "{{{{ paid }}}}"}}
"""


@pytest.mark.parametrize(
    "condition",
    ['{at: amount, const: "{{ input.limit }}"}', '{at: input.limit, const: "{{ amount }}"}'],
)
def test_a_written_input_is_kept_where_it_is_compared_with_what_code_returns(tmp_path, condition):
    frozen = snapshot_of(tmp_path, comparing(condition))
    written = Scenario(input={"limit": 870}, tools={"pay": {"json": {}}})

    assert is_guessed(frozen, Target("tools", "pay", "error"), written)


def test_a_bound_on_what_code_returns_is_met_without_a_written_scenario(tmp_path):
    frozen = snapshot_of(tmp_path, comparing('{at: amount, maximum: "{{ input.limit }}"}'))

    assert is_guessed(frozen, Target("ports", "gate", "fits"))


@pytest.mark.parametrize(
    "parsed",
    [
        '[float(row["amount"]) for row in csv.DictReader(io.StringIO(text))]',
        'json.loads(re.search("[{].*[}]", text, re.S).group(0))["ids"]',
    ],
    ids=["csv", "json"],
)
def test_a_guess_gets_through_ordinary_parsing(tmp_path, parsed):
    graph = f"""
graph:
  nodes:
    rows:
      with: {{text: "{{{{ input }}}}"}}
      python: |
        import csv, io, json, re
        def main(text):
            return {parsed}
    paid: {{each: rows, tool: pay}}
  output: {{paid: "{{{{ paid }}}}"}}
"""

    assert is_guessed(snapshot_of(tmp_path, graph), Target("tools", "pay", "ok"))


@pytest.mark.parametrize("loop", ["each: seen", "repeat: {max: 9, until: {at: last, const: 1}}"])
def test_a_loop_makes_as_many_passes_as_a_port_on_its_index_needs(tmp_path, loop):
    graph = f"""
graph:
  nodes:
    seen: {{tool: look}}
    passes:
      {loop}
      graph:
        nodes:
          paid: {{tool: pay}}
          place: {{route: {{fifth: {{at: index, const: 4}}}}}}
        output: "{{{{ paid }}}}"
  output: {{passes: "{{{{ passes }}}}"}}
"""

    assert is_guessed(snapshot_of(tmp_path, graph), Target("ports", "passes/place", "fifth"))


def test_a_run_that_would_ask_for_approval_later_is_cancelled(tmp_path):
    graph = """
guards: [{tool: pay, approve: true}]
graph:
  nodes:
    seen: {tool: look, on_error: null}
    paid: {tool: pay, after: seen}
  output: {paid: "{{ paid }}"}
"""

    assert "generated/stop cancelled" in generate(snapshot_of(tmp_path, graph))
