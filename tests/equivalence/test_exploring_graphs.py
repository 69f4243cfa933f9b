"""Generated scenarios for blocks, state, model nodes, handoffs and code."""

from pathlib import Path

from support.packages import WORKFLOWS

from twincast.snapshot import load_snapshot
from twincast.verify.generate.coverage import coverage
from twincast.verify.generate.responder import capture_drafts, unscripted_from
from twincast.verify.generate.scenarios import generate
from twincast.verify.generate.shrink import as_a_file, shrink
from twincast.verify.generate.targets import targets
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios
from twincast.verify.scenario.save import scenario_text

BLOCKS = Path(__file__).with_name("explored-blocks")
CODE = Path(__file__).with_name("explored-code")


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
