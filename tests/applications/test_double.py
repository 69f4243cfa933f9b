"""The test double answers from a script, and all else in its run is real."""

import subprocess

import pytest


def script(model, **tools):
    return {"tools": {"chat": {"model": model, "tools": tools}}}


@pytest.fixture(autouse=True)
def _no_request(hotel):
    hotel.play()
    yield
    assert hotel.requests == []


def test_a_scripted_run_streams_judges_and_calls_alike_in_both_packages(applications):
    calls = [{"find_guest": {"email": "kim"}}, {"cancel_room": {"room": "7"}}]
    model = [{"call": calls}, {"say": "RUDE"}, {"say": "Good day, Kim."}]
    given = script(model, find_guest={"error": "down"}, cancel_room={"fault": "reset"})
    python, node = (each.run(by="stream", script=given, tools=[]) for each in applications.values())
    assert python == node
    assert python.deltas == ["RUDE", None, "Good", " day,", " Kim."]
    assert [use["status"] for use in python.result["tools_used"]] == ["ok", "error", "unknown"]


def test_a_function_without_a_reply_in_the_script_is_the_applications_own(application):
    given = script([{"call": {"find_guest": {"email": "nobody"}}}, {"say": "Sorry."}])
    assert application.run(script=given).result["tools_used"][1]["status"] == "error"
    assert (
        "no reply for the step 1.tool.chat.1/2.tool.find_guest.1"
        in application.run(script=given, tools=[]).refusal
    )


def test_a_test_can_read_what_the_model_was_sent(application):
    given = script([{"call": {"find_guest": {"email": "kim"}}}, {"say": "Hello."}])
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
    options = {"history": history, "files": [{"name": "a.png", "base64": "iVBORw=="}]}
    first, second = application.run(script=given, options=options, tell_requests=True)[-1][
        "requests"
    ]
    assert first["messages"][1:3] == history
    assert first["messages"][3]["content"][1]["image_url"]["url"].endswith("base64,iVBORw==")
    assert second["messages"][-1]["content"] == '["kim",1]'


def test_leaving_cancels_a_run_that_waits_for_a_slow_reply(application, tmp_path):
    given, journal = script([{"say": "Late.", "delay": 600}]), tmp_path / "run.jsonl"
    application.run(
        script=given, by="stream", leave_at="tool_call", options={"journal": str(journal)}
    )
    assert '"stop_reason":"cancelled"' in journal.read_text()


def test_a_pause_is_resumed_without_a_file(application):
    given = script([{"call": {"refund": {"amount": 5}}}, {"say": "Paid."}], refund={"text": "paid"})
    journal = application.run(script=given).result["pending"]["journal"]
    resumed = application.run(script=given, journal=journal, options={"approve": True})
    assert journal.startswith("{") and resumed.result["final_output"] == "Paid."


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        (script([]), "no reply for the step 1.tool.chat.1/1.model.1"),
        (
            script([{"call": {"book": {"room": "7"}}}, {"say": "Booked."}]),
            "2.tool.book.1. Add one.",
        ),
        (
            script([{"says": "Hi"}]),
            'script.tools.chat.model[0]:\n- The value must not have the property "says"',
        ),
        (script([], fnid_guest={}), "has fnid_guest, which is no tool"),
        ({"modle": []}, 'must not have the property "modle"'),
        ({"model": [{"say": "Hi"}]}, "is a graph"),
    ],
)
def test_a_mistake_in_the_script_is_named_alike(applications, given, refusal):
    python, node = (each.run(script=given, tools=[]).refusal for each in applications.values())
    assert python == node and refusal in python


def test_a_pipeline_that_nobody_closes_is_collected_in_silence(packages):
    program = f"""
import gc
from concierge.testing import scripted
for _ in range(3):
    print(scripted({script([{"say": "Hi."}])!r}).run("Hello").output())
    gc.collect()
"""
    command = [packages.installed.python, "-X", "dev", "-c", program]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (finished.stdout, finished.stderr) == ("Hi.\n" * 3, "")
