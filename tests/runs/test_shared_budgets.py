"""Sub-workflows that run side by side keep to one budget, in whichever order they are answered."""

import pytest

PAY = {"call": {"pay": {}}}


def says(tokens, delay=0):
    return {"say": "Yes.", "usage": {"input_tokens": tokens, "output_tokens": 0}, "delay": delay}


def panel(experts, size=1):
    value = {"to": "panel", "input": ["?" * size] * len(experts)}
    uses = [{"model": replies, "tools": {"pay": {"text": "paid"}}} for replies in experts]
    return value, {"input": value, "tools": {"panel": {"tools": {"expert": uses}}}}


@pytest.fixture
def ask(heavy, engine):
    def run(experts, size=1, **options):
        value, scenario = panel(experts, size)
        with heavy.play(scenario):
            return heavy.apis[engine].run(value, **options)

    return run


def test_near_the_limit_they_take_turns_and_spend_what_they_would_in_a_row(ask):
    result = ask([[says(150)]] * 8, size=300)
    assert "used up limits.tokens (400)" in result["error"]["message"]
    assert result["usage"]["input_tokens"] == 450


def test_one_may_use_what_the_others_leave(ask):
    result = ask([[says(390)], *[[says(1)]] * 7], size=300)
    assert (result["stop_reason"], result["usage"]["input_tokens"]) == ("completed", 397)


def test_calls_that_use_far_more_than_expected_end_the_run_after_them(ask):
    result = ask([[says(150)]] * 3)
    assert "used up limits.tokens (400)" in result["error"]["message"]


def test_tool_calls_stop_at_the_limit_whoever_is_answered_first(ask):
    def experts(delays):
        return [[PAY | {"delay": delay}, *[PAY] * 4, says(1)] for delay in delays]

    first, second = (ask(experts(each), answers=[True] * 15) for each in ([0.2, 0, 0], [0, 0, 0.2]))
    assert first == second
    assert "limits.tool_calls (12)" in first["error"]["message"]
    assert sum(use["name"].endswith("/pay") for use in first["tools_used"]) == 12 - 3


def test_a_pause_holds_those_that_wait_and_changes_no_result(heavy, ask, other_engine, journal):
    experts = [[PAY, says(380)], [says(50)], [says(50)]]
    whole = ask(experts, size=600, answers=[True])
    paused = ask(experts, size=600, journal=journal)
    assert (paused["stop_reason"], paused["usage"]["model_calls"]) == ("approval_required", 1)
    with heavy.play(panel(experts, 600)[1]):
        resumed = heavy.apis[other_engine].resume(journal, approve=True)
    assert resumed == {**whole, "asked": []}
