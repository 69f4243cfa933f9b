"""What the guards keep out of events and stored conversations, which `verify` does not compare."""

import json

import pytest
from support.packages import ENGINES

from twincast.verify.scenario.load import load_scenarios

# The scenarios put the first beside every text that is denied. The others are redacted.
WITHHELD = ["hunter2", "@example.com", "010-1234-5678", "4111111111111111", "900101-1234567"]


def everything_shown(desk, engine):
    frozen = desk.packages.frozen
    shown = {}
    for name, scenario in load_scenarios(frozen.spec, frozen.folder / "scenarios").items():
        for number, turn in enumerate(scenario.turns()):
            answers = [True] if turn.approve is True else turn.approve
            with desk.play(turn):
                reply = desk.apis[engine].run(
                    turn.input, session=f"{engine} {name}", answers=answers
                )
            reply.get("pending", {}).pop("journal", None)
            shown[name, number] = reply
    return shown


def test_denied_and_redacted_text_is_in_no_result_event_or_conversation(desk):
    python, node = (everything_shown(desk, engine) for engine in ENGINES)
    assert python == node
    stored = "".join(path.read_text("utf-8") for path in desk.conversations())
    assert "[email]" in stored
    folder = desk.packages.frozen.folder / "scenarios"
    written = "".join(path.read_text("utf-8") for path in folder.iterdir())
    for text in WITHHELD:
        assert text in written
        assert text not in stored
        assert [name for name, reply in python.items() if text in json.dumps(reply)] == []


def test_an_event_names_the_guard_that_acted_and_the_workflow_that_has_it(desk, api):
    search = {"call": [{"search": {"q": "classified"}}, {"search": {"q": "password"}}]}
    scenario = {
        "input": "",
        "model": [{"call": {"review": {"input": "case #1"}}}, {"say": "No."}],
        "tools": {"review": {"model": [search, {"status": 400}]}},
    }
    with desk.play(scenario):
        events = api.run("Review.")["events"]
    acted = [(each["workflow"], each["guard"], each["kind"]) for each in events if "guard" in each]
    assert acted == [
        ("review", "guards[1]", "redact"),
        ("review", "guards[0]", "deny"),
        ("", "guards[0]", "deny"),
    ]


@pytest.mark.parametrize(
    ("ending", "shown"),
    [
        ("4111 1111 1111 1111", "x [card]"),
        ("EMP-1234 asked for it", "x [staff]\n[Cut here. The whole text has 2013 characters.]"),
        ("the rest is embargoed", "The message is withheld, because a guard denies its text."),
    ],
)
def test_guards_read_the_whole_of_a_quotation_that_an_error_cuts(heavy, engine, ending, shown):
    reply = {"status": 400, "text": f"{'x' * 1992} {ending}"}
    with heavy.play({"input": "", "tools": {"rows": {"tools": {"get": reply}}}}):
        result = heavy.apis[engine].run({"to": "rows", "input": ""})
    assert result["error"]["message"].endswith(shown)
