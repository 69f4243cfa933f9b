"""How the pieces of a streamed answer are checked, and on which routes."""

from dataclasses import replace

import pytest
from support.packages import WORKFLOWS, installed_packages

from twincast.verify.mock.playback import Approval
from twincast.verify.run.deltas import delta_problems
from twincast.verify.run.observation import Observation
from twincast.verify.run.runner import verify_installed
from twincast.verify.scenario import Scenario

STREAMS = {"streams": []}
SOURCE = Observation(
    "source",
    {"stop_reason": "completed"},
    events=[{"type": "text", "text": "Hello"}],
    deltas=["Go", None, "Hel", "lo"],
)


def problems(deltas, spec=STREAMS, reference=SOURCE, **fields):
    run = Observation("node mcp", reference.result, deltas=deltas, **fields)
    return [problem.message for problem in delta_problems(spec, reference, run)]


def test_equal_deltas_pass():
    assert problems(SOURCE.deltas) == []


@pytest.mark.parametrize("deltas", [["Go", None, "He", "llo"], ["Hel", "lo"]])
def test_the_same_sum_in_other_pieces_is_a_difference(deltas):
    assert problems(deltas) == ["The deltas differ (null is a reset)."]


@pytest.mark.parametrize("deltas", [["Go", "Hel", "lo"], ["Hel"], []])
def test_deltas_must_add_up_to_the_answer(deltas):
    assert problems(deltas) == ["The deltas since the last reset do not add up to the answer."]


@pytest.mark.parametrize(("spec", "reason"), [(STREAMS, "timeout"), ({}, "completed")])
def test_no_text_may_stand_after_a_stop_or_where_nothing_streams(spec, reason):
    reference = replace(SOURCE, result={"stop_reason": reason}, deltas=[])

    assert problems(["Hello"], spec, reference) == [
        "Deltas are left standing, though the run has no answer to show."
    ]


def test_after_an_approval_only_the_api_must_have_the_same_pieces():
    paused = replace(SOURCE, approvals=[Approval({"order": {}}, granted=True)])

    assert problems(["Hello"], reference=paused) == []
    assert problems(["Hello"], reference=paused, events=SOURCE.events) != []


def test_each_route_takes_the_scenarios_that_it_can_and_shows_their_deltas():
    packages = installed_packages(WORKFLOWS / "deltas")
    keys = {"input": "Hi", "model": [{"say": "Hello you"}], "judge": [{"polite": 1}]}
    scenarios = {"plain": Scenario(**keys), "kept": Scenario(**keys, history=[])}

    plain, kept = verify_installed(packages.frozen, packages.installed, scenarios)

    pieces = ["Hel", "lo ", "you"]
    by_api = {"python api": pieces, "node api": pieces}
    by_mcp = {"python mcp": pieces, "node mcp": pieces}
    by_command = {"python command": None, "node command": None}
    assert {run.route: run.deltas for run in plain.others} == by_command | by_mcp | by_api
    assert {run.route: run.deltas for run in kept.others} == by_api
    assert plain.problems == kept.problems == []
