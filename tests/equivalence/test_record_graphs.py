"""`twincast record` of code, blocks, state and handoffs."""

import json
from pathlib import Path

import pytest
from support.packages import WORKFLOWS, installed_packages
from typer.testing import CliRunner

from twincast.cli import app
from twincast.snapshot import load_snapshot
from twincast.verify.mock.server import MockServer
from twincast.verify.run.runner import run_from_source, verify_installed
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios

GRAPH = Path(__file__).with_name("recorded-graph")
NOTE = {
    "model": [{"call": {"send": {"box": "x"}}}, {"say": "쪽지"}],
    "tools": {"send": {"text": "ok"}},
}
DEPOT = {"tools": {"send": {"text": "sent"}, "쪽지": NOTE}}


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Records into `name`.yaml, with the real clock, in a world that behaves as `world` says."""

    def run(workflow, world, *arguments, name="run"):
        spec, scenario = load_snapshot(workflow).spec, Scenario(input="", **world)
        with MockServer(spec) as mock, mock.play(scenario):
            for variable, value in mock.variables(scenario, scripted=True).items():
                monkeypatch.setenv(variable, value)
            monkeypatch.delenv("TWINCAST_NOW")
            command = ["record", str(workflow), *arguments, "--out", str(tmp_path / f"{name}.yaml")]
            return CliRunner().invoke(app, command, catch_exceptions=False)

    return run


def test_a_conversation_with_code_blocks_and_state_passes_on_both_packages(record, tmp_path):
    finished = record(GRAPH, DEPOT, '[["a", "b"], [], ["c"]]', "--earlier", '[["first"]]')

    assert finished.exit_code == 0, finished.stderr
    frozen = load_snapshot(GRAPH)
    scenarios = load_scenarios(frozen.spec, tmp_path)
    [verdict] = verify_installed(frozen, installed_packages(GRAPH).installed, scenarios)
    assert verdict.problems == []
    live = json.loads(finished.stdout.splitlines()[-1])
    assert verdict.reference.result["final_output"] == live
    assert len(set(live["tickets"])) == 2
    assert list(map(len, live["boxes"])) == [2, 0, 1]


def test_code_draws_other_ids_in_each_recording(record):
    first, second = (record(GRAPH, {}, "[]", name=name) for name in ("first", "second"))

    assert (first.exit_code, second.exit_code) == (0, 0)
    assert json.loads(first.stdout)["tickets"] != json.loads(second.stdout)["tickets"]


def test_a_handoff_is_recorded_with_the_turn_before_it(record, tmp_path):
    billing = {"model": [{"say": "It is paid."}]}
    world = {"model": [{"call": {"billing": {}}}], "tools": {"billing": billing}}

    finished = record(WORKFLOWS / "handoffs", world, "Really?", "--earlier", "Is R-7 paid?")

    assert finished.exit_code == 0, finished.stderr
    frozen = load_snapshot(WORKFLOWS / "handoffs")
    [verdict] = run_from_source(frozen, load_scenarios(frozen.spec, tmp_path))
    assert verdict.problems == []
    *_, [to_billing] = verdict.reference.requests.values()
    assert b"Is R-7 paid?" in to_billing.body


def test_earlier_turns_need_a_workflow_that_remembers(record):
    finished = record(WORKFLOWS / "code", {}, "Two", "--earlier", "One")

    assert finished.exit_code == 2
    assert "neither `history` nor `state`" in finished.stderr


def test_no_turn_runs_if_a_later_input_is_not_json(record):
    finished = record(GRAPH, DEPOT, "[]", "--earlier", '[["first"]]', "--earlier", "oops")

    assert (finished.exit_code, finished.stdout) == (2, "")
    assert "turn 2 is not JSON" in finished.stderr
