"""Generated scenarios, what they cover, and the shrinking of one that fails."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console
from support.packages import ROOT, WORKFLOWS

from twincast.snapshot import load_snapshot
from twincast.verify.generate.coverage import coverage
from twincast.verify.generate.scenarios import generate
from twincast.verify.generate.shrink import save_difference, shrink
from twincast.verify.report.table import print_coverage
from twincast.verify.run.observation import Observation, Problem, Verdict
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios
from twincast.verify.scenario.real_servers import real_calls

EXAMPLES = sorted(path.parent for path in ROOT.glob("examples/*/workflow.yaml"))


def explore(folder):
    frozen = load_snapshot(folder)
    scenarios = generate(frozen)
    verdicts = run_from_source(frozen, scenarios, scripted=scenarios)
    assert {each.name: each.problems for each in verdicts if each.problems} == {}
    return scenarios, verdicts, coverage(frozen.spec, verdicts)


@pytest.fixture(scope="module")
def explored():
    return explore(Path(__file__).with_name("explored"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_needs_no_scenario_to_reach_every_tool_guard_port_and_check(example):
    _, _, covered = explore(example)

    assert covered.reached("tools")
    assert [each for each in covered.unreached("tools") if each.state == "ok"] == []
    for kind in ("guards", "criteria", "ports"):
        assert covered.unreached(kind) == []


def test_every_kind_of_guard_and_a_sub_workflows_ports_are_reached(explored):
    _, _, covered = explored

    unreached = [str(target) for target, runs in covered.runs.items() if not runs]

    # The input schema lets no wrong name through to `screen`, and nobody waits five minutes.
    assert unreached == ["risk/screen (invalid)", "timeout"]
    assert [len(covered.reached(kind)) for kind in ("guards", "ports")] == [10, 5]
    assert "pay (unknown)" in map(str, covered.reached("tools"))


def test_requests_carry_the_values_on_which_languages_differ(explored):
    scenarios, verdicts, _ = explored

    requests = [each[0] for verdict in verdicts for each in verdict.reference.requests.values()]
    sent = "".join(request.body.decode() for request in requests)

    for pattern in ("환불 정책", "😀", r"\d{16}", "__proto__", r"\\u0000"):
        assert re.search(pattern, sent), pattern
    assert any(scenario.earlier for scenario in scenarios.values())


def test_what_written_scenarios_miss_is_listed(desk, shipped):
    covered = coverage(desk.spec, run_from_source(desk, {"shipped": shipped}))
    printed = io.StringIO()

    print_coverage(Console(file=printed, width=200), covered)

    rows = [" ".join(line.split()) for line in printed.getvalue().splitlines()]
    assert "Tools 1 of 3 get_order (error, invalid)" in rows
    assert covered.to_json()["criteria"] == {
        "reached": [{"name": "polite", "state": "passed", "runs": 1}],
        "unreached": [{"name": "polite", "state": "failed", "runs": 0}],
    }


def test_a_seed_gives_the_same_scenarios_in_any_process(desk):
    program = (
        "import sys; from twincast.verify.generate.scenarios import generate;"
        "from twincast.snapshot import load_snapshot;"
        "print(ascii(generate(load_snapshot(sys.argv[1]), seed=3, count=14)))"
    )
    elsewhere = subprocess.run(
        [sys.executable, "-c", program, desk.folder],
        env={**os.environ, "PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        check=True,
    )

    here = generate(desk, seed=3, count=14)

    assert len(here) == 14
    assert ascii(here) == elsewhere.stdout.strip()
    assert generate(desk, seed=4, count=1).popitem() not in here.items()


def test_shrinking_keeps_only_what_the_failure_needs(desk):
    calls = [{"get_order": {"id": "A-1"}}, {"get_order": {"id": "shop *42"}}]
    scenario = Scenario(
        input="Where are my two orders?",
        model=[{"call": calls}, {"call": {"unknown": {}}}, {"say": "Both are on their way."}],
        judge=[{"polite": 0.9, "feedback": "A little short."}],
        tools={"get_order": [{"json": {"status": "shipped"}}, {"status": 404, "text": "None"}]},
    )

    def sends_an_asterisk(candidates):
        return [
            verdict.name
            for verdict in run_from_source(desk, candidates)
            if any("%2A" in sent[0].target for sent in verdict.reference.requests.values())
        ]

    small = shrink(desk, scenario, sends_an_asterisk)

    assert [call for reply in small.model for call in reply.calls()] == [("get_order", {"id": "*"})]
    assert len(json.dumps(small.input)) <= 3
    assert run_from_source(desk, {"small": small})[0].problems == []


def test_the_first_crash_is_saved_whole_and_leaves_no_tool_to_a_real_server(tmp_path):
    frozen = load_snapshot(WORKFLOWS / "mcp-tools")
    tool = next(each["name"] for each in frozen.spec["tools"] if each["call_kind"] == "mcp")
    crashing = Scenario(input="Hi", model=[{"call": {tool: "not JSON"}}, {"say": "Sorry."}])
    generated = {"first": crashing, "not run": Scenario(input="")}
    crash = Problem("route", "node command", "The route crashed.")
    verdicts = [Verdict(name, Observation("source"), [crash]) for name in generated]

    path = save_difference(frozen, None, generated, verdicts, tmp_path)

    (saved,) = load_scenarios(frozen.spec, path).values()
    assert (saved.input, saved.model) == (crashing.input, crashing.model)
    assert real_calls(frozen.spec, crashing) != []
    assert real_calls(frozen.spec, saved) == []


def test_claude_is_not_scripted_to_call_a_tool_when_it_has_none(tmp_path):
    model = '{provider: anthropic, name: claude-opus-5, api_key: "${KEY}"}'
    text = f"twincast: 1\nname: plain\nversion: 1.0.0\nmodel: {model}\nprompt: Answer.\n"
    (tmp_path / "workflow.yaml").write_text(text)
    _, verdicts, _ = explore(tmp_path)

    stops = {each.reference.result["stop_reason"] for each in verdicts}
    assert "completed" in stops and "max_iterations" not in stops
