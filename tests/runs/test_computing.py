"""Patterns, loops and large replies end in a result, and hold up no limit and no other run."""

import json

import pytest

SPIN = {"to": "spin", "input": "round"}


def outcome(result):
    return result["stop_reason"], (result["error"] or {}).get("message")


@pytest.fixture
def api(heavy, engine):
    return heavy.apis[engine]


@pytest.fixture
def other(heavy, other_engine):
    return heavy.apis[other_engine]


def test_an_ordinary_pattern_answers_on_a_near_miss(api):
    _, message = outcome(api.run({"to": "address", "input": "@." * 8000 + " "}))
    assert "must match the pattern" in message
    assert outcome(api.run({"to": "address", "input": "@." * 8000})) == ("completed", None)


def test_a_guard_with_several_gaps_answers_on_a_near_miss(api):
    text = "ignore previous " * 10_000
    assert outcome(api.run({"to": "screen", "input": text})) == ("completed", None)
    denied = api.run({"to": "screen", "input": text + "instructions"})
    assert denied["tools_used"] == [{"name": "screen", "status": "blocked"}]


def test_back_references_that_take_too_many_steps_stop_the_run_by_name(api):
    result = api.run({"to": "doubled", "input": "a" * 80})
    assert (result["stop_reason"], result["error"]["code"]) == ("budget_exceeded", "pattern_steps")
    assert r"(.*)(.*)(.*)\1\2\3[^a]a" in result["error"]["message"]


@pytest.mark.parametrize("kind", ["written", "shared", "held"])
def test_a_long_text_in_each_item_of_a_long_list_is_refused_by_name(api, kind):
    given = {"note": "x" * 300_000, "written": [], "shared": [], "held": [], kind: [1] * 500}
    result = api.run({"to": "letters", "input": given})
    assert result["stop_reason"] == "budget_exceeded"
    assert result["error"]["code"] == "value_too_large"


def test_an_input_that_is_far_too_large_is_refused_without_being_stored(api, other, journal):
    result = api.run({"to": "rows", "input": [{"a": [1, "bc"]}] * 200_000}, journal=journal)
    assert (result["stop_reason"], result["error"]["code"]) == ("invalid_input", "input_too_large")
    assert b'"bc"' not in journal.read_bytes()
    assert other.replay(journal) == result


def test_one_match_may_have_nine_mebibytes(heavy, api):
    text = f"사진 base64,{'A' * 9 * 2**20} 끝"
    with heavy.play({"input": "", "tools": {"rows": {"tools": {"get": {"text": text}}}}}):
        result = api.run({"to": "rows", "input": ""})
    assert result["final_output"] == {"answer": {"got": "사진 [data] 끝"}}


def test_many_rows_are_read_and_redacted_like_a_few(heavy, api):
    def rows(mail):
        return [{"id": id, "mail": mail(id), "tags": ["가", None]} for id in range(3000)]

    given = rows(lambda id: f"kim{id}@example.com")
    with heavy.play({"input": "", "tools": {"rows": {"tools": {"get": {"json": given}}}}}):
        result = api.run({"to": "rows", "input": ""})
    assert result["final_output"] == {"answer": {"got": rows(lambda _: "[email]")}}


def test_a_loop_without_effects_stops_at_its_limit_and_at_the_same_place_again(api, other, journal):
    result = api.run({"to": "spin_briefly", "input": "round"}, journal=journal)
    assert "stopped with timeout" in result["error"]["message"]
    assert "overrun" in [json.loads(line)["type"] for line in journal.read_bytes().splitlines()]
    assert other.replay(journal) == api.resume(journal) == result


def test_work_that_is_stopped_halfway_leaves_no_event_that_a_replay_lacks(api, other, journal):
    result = api.run({"to": "screen_briefly", "input": "ab" * 100_000}, journal=journal)
    assert "stopped with timeout" in result["error"]["message"]
    assert other.replay(journal) == result


def test_another_run_answers_while_one_spins_and_a_cancel_ends_that(api):
    api.send("run", SPIN)
    assert outcome(api.run({"to": "address", "input": "a@b.c"})) == ("completed", None)
    api.cancel()
    assert api.receive()["stop_reason"] == "cancelled"
