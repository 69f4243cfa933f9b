"""What makes two runs differ, and what does not."""

from dataclasses import replace

import pytest

from twincast.verify.mock.playback import Approval, Received
from twincast.verify.run.compare import first_difference
from twincast.verify.run.observation import Observation

REQUEST = Received("POST", "/a", {"user-agent": "one"}, {"accept": "text/plain"}, b'{"a":1}')
RESULT = {"stop_reason": "completed", "final_output": 1}


def run(requests=None, **fields):
    return Observation("node command", RESULT | fields, requests or {})


@pytest.mark.parametrize(
    ("change", "part"),
    [
        ({"method": "PUT"}, "method"),
        ({"target": "/%61"}, "target"),
        ({"declared": {}}, "headers"),
        ({"body": b'{"a": 1}'}, "body"),
    ],
)
def test_nothing_in_a_request_is_normalised(change, part):
    changed = replace(REQUEST, **change)

    problem = first_difference(run({"1.model.1": [REQUEST]}), run({"1.model.1": [changed]}))

    assert problem.message == f"Step 1.model.1 differs in its {part}."


def test_headers_that_a_library_adds_are_not_compared():
    other = replace(REQUEST, headers={"user-agent": "two"})

    assert first_difference(run({"1.model.1": [REQUEST]}), run({"1.model.1": [other]})) is None


def test_an_extra_attempt_is_a_difference():
    problem = first_difference(run({"1.model.1": [REQUEST]}), run({"1.model.1": [REQUEST] * 2}))

    assert problem.message == "Attempt 2 at step 1.model.1 is not sent from source."


def test_the_first_step_by_position_is_named_whatever_arrived_first():
    reference = run({"10.model.2": [REQUEST], "9.tool.find.8": [REQUEST]})

    assert first_difference(reference, run(final_output=2)).step == "9.tool.find.8"


def test_approvals_are_compared_by_call():
    def asking(*calls):
        return replace(run(), approvals=[Approval(call, granted=True) for call in calls])

    reference = asking({"refund": {"id": 1}})

    assert first_difference(reference, asking({"refund": {"id": 2}})) is not None
    assert first_difference(reference, asking()) is not None
    assert first_difference(reference, reference) is None


def test_true_is_not_one():
    problem = first_difference(run(), run(final_output=True))

    assert problem.message == "The result differs in final_output."


def test_only_mcp_may_carry_a_big_integer_as_text():
    reference, as_text = run(final_output=[2**53]), run(final_output=[str(2**53)])

    assert first_difference(reference, as_text) is not None
    assert first_difference(reference, as_text, big_integers_as_text=True) is None
    assert first_difference(reference, reference, big_integers_as_text=True) is not None


def test_runs_that_time_out_are_compared_by_stop_reason():
    reference = run({"1.model.1": [REQUEST]}, stop_reason="timeout")

    assert first_difference(reference, run(stop_reason="timeout", final_output=2)) is None
    assert first_difference(reference, run()).message == "The result differs in stop_reason."
