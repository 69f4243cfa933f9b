"""Runs that pause or are killed while passes run side by side, and go on in the other package."""

import json
import time
from collections import Counter

import pytest

from twincast.verify.scenario.steps import parse_step

SHOP = {
    "look_up": {"json": {"customer": "kim", "price": 1}},
    "check_address": {"text": "fine"},
    "weigh": {"json": 1},
    "ship": {"text": "sent"},
}


def shipped(playback):
    """How often each box's shipment has arrived."""
    return Counter(
        json.loads(request.body)["box"]
        for step, attempts in playback.requests.items()
        if ".tool.ship." in step
        for request in attempts
    )


@pytest.fixture
def api(side_by_side, engine):
    return side_by_side.apis[engine]


@pytest.fixture
def other(side_by_side, other_engine):
    return side_by_side.apis[other_engine]


def test_a_pause_in_one_pass_keeps_the_writes_of_the_others(side_by_side, api, other, journal):
    scenario = {"input": {"id": "A-1", "boxes": ["a", "gold"]}, "tools": SHOP}
    with side_by_side.play(scenario):
        whole = api.run(scenario["input"], answers=[True])
    with side_by_side.play(scenario) as playback:
        paused = api.run(scenario["input"], journal=journal)
        assert (paused["pending"]["args"], shipped(playback)) == ({"box": "gold"}, {"a": 1})
        resumed = other.resume(journal, approve=True)

    assert resumed == {**whole, "asked": []}
    assert shipped(playback) == {"a": 1, "gold": 1}
    assert all(len(attempts) == 1 for attempts in playback.requests.values())


def test_passes_that_all_ask_are_answered_one_at_a_time(parcels, engine, other_engine, journal):
    boxes = ["tin", "gold 1", "gold 2"]
    scenario = {
        "input": boxes,
        "tools": {"weigh": {}, "ship": SHOP["ship"], "notify": {"text": "told"}},
    }
    with parcels.play(scenario) as playback:
        first = parcels.apis[engine].run(boxes, journal=journal)
        assert shipped(playback) == {"tin": 1}
        second = parcels.apis[other_engine].resume(journal, approve=False)
        last = parcels.apis[engine].resume(journal, approve=True)

    assert [each["pending"]["args"]["box"] for each in (first, second)] == ["gold 1", "gold 2"]
    assert last["final_output"] == ["told", "kept", "told"]
    assert shipped(playback) == {"tin": 1, "gold 2": 1}


def test_equal_items_are_two_writes_and_a_later_node_repeats_the_lost_one(parcels, engine):
    boxes, sent = ["a"] * 4, {"text": "sent"}
    scenario = {
        "input": boxes,
        "tools": {"weigh": {}, "ship": [{"fault": "reset"}, sent, sent, sent], "notify": {}},
        "nodes": {"retry": {"tools": {"ship": sent}}},
    }
    with parcels.play(scenario) as playback:
        parcels.apis[engine].run(boxes)

    steps = sorted((step for step in playback.requests if ".ship." in step), key=parse_step)
    *passes, retry = (playback.requests[step][0].headers["idempotency-key"] for step in steps)
    assert (len(set(passes)), retry) == (4, passes[0])


def killed_at(parcels, engine, other_engine, journal, tool):
    """Kills a run at the last pass's call of `tool`, when the other passes have ended."""
    boxes, sent, told = ["a", "b", "c"], {"text": "sent"}, {"text": "told"}
    tools = {"weigh": {}, "ship": [sent] * 3, "notify": [told] * 3}
    tools[tool][2] = tools[tool][2] | {"before": [{"fault": "cancel"}]}
    scenario = {"input": boxes, "tools": tools}

    def kill():
        while journal.read_text("utf-8").count('"text":"told"') < 2:
            time.sleep(0.01)
        doomed.process.kill()

    with parcels.start(engine) as doomed, parcels.play(scenario, kill) as playback:
        assert doomed.run(boxes, journal=journal) is None
        doomed.process.wait()
        return parcels.apis[other_engine].resume(journal), playback


def test_a_run_killed_after_its_writes_completes(parcels, engine, other_engine, journal):
    resumed, playback = killed_at(parcels, engine, other_engine, journal, "notify")

    assert resumed["final_output"] == ["told"] * 3
    assert shipped(playback) == {"a": 1, "b": 1, "c": 1}


def test_a_run_killed_during_a_write_does_not_send_it_again(parcels, engine, other_engine, journal):
    resumed, playback = killed_at(parcels, engine, other_engine, journal, "ship")

    assert resumed["stop_reason"] == "outcome_unknown"
    assert "node.parcels.3" in resumed["error"]["message"]
    assert shipped(playback) == {"a": 1, "b": 1, "c": 1}
