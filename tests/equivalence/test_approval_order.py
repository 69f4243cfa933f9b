"""Sub-workflows that ask side by side get the same answers, whichever of them asks first."""

from pathlib import Path

import pytest
from support.packages import installed_packages

from twincast.verify.mock.playback import Approval
from twincast.verify.run.routes.questions import Questions
from twincast.verify.run.runner import verify_installed
from twincast.verify.scenario import Scenario


@pytest.fixture(scope="module")
def racing():
    return installed_packages(Path(__file__).with_name("racing"))


def overtaken(*invoices):
    """The first invoice is approved and the second denied, but the second is asked about first."""
    slow = {"read": {"text": "due", "delay": 0.2}, "pay": {"text": "paid"}}
    return Scenario.model_validate(
        {
            "input": list(invoices),
            "tools": {"settle": [{"tools": slow}, {"tools": {"read": {"text": "due"}}}]},
            "approve": [True, False],
            "expect": {
                "final_output": '["paid","unpaid"]',
                "approvals": [{"settle/pay": {"id": each}} for each in invoices],
            },
        }
    )


def test_answers_follow_the_steps_on_every_route(racing):
    # The cases alternate between the eras of MCP, so the second and fourth are due `initialize`.
    scenarios = {
        "by ticket": overtaken("A", "B"),
        "in equal words": overtaken("A", "A"),
        "unasked": Scenario(input=[], approve=True),
        "while the call is open": overtaken("A", "B"),
    }

    verdicts = verify_installed(racing.frozen, racing.installed, scenarios)

    assert [verdict.problems for verdict in verdicts] == [[]] * 4


def test_a_question_in_other_words_gets_no_answer(racing):
    questions = Questions(racing.frozen.spec, [Approval({"pay": {"id": 1}}, granted=True)])

    assert questions.answer('Allow the call of pay with {"id":2}?') is None
    assert questions.asked() == []
    assert questions.answer('Allow the call of pay with {"id":1}?') is True
    assert questions.answer('Allow the call of pay with {"id":1}?') is None
