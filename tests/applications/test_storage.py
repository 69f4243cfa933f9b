"""An application keeps conversations and paused runs itself, and the package touches no disk."""

import base64
import json
from pathlib import Path

import pytest

from .hotel import says

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.fixture(autouse=True)
def _no_state_folder(variables):
    yield
    assert not Path(variables["TWINCAST_STATE_DIR"]).exists()


def messages(*said):
    return [{"role": role, "content": content} for role, content in (s.split(": ") for s in said)]


@pytest.mark.parametrize(
    ("history", "shown"),
    [
        (["user: a", "assistant: b"], ["a", "b"]),
        (["User: a", "user: b", "ASSISTANT: c", "assistant: "], ["a\n\nb", "c"]),
        (["assistant: Welcome."], ["(The conversation begins.)", "Welcome."]),
        (["user: a"], ["a", "(No answer was given.)"]),
        (["user: a", "assistant: b", "user: Hello"], ["a", "b"]),
        ([f"{role}: {n}" for n in "123" for role in ("user", "assistant")], ["2", "2", "3", "3"]),
    ],
    ids=["plain", "in a row", "greeting", "unanswered", "with the input", "latest turns"],
)
def test_the_model_is_shown_the_history_as_turns(application, hotel, history, shown):
    hotel.play(says("Done."))
    application.run("Hello", options={"history": messages(*history), "session": "s"})
    assert [message["content"] for message in hotel.requests[0].messages[1:]] == [*shown, "Hello"]


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"history": "Hi"}, "history must be a list"),
        (
            {"history": messages("user: a", "system: b")},
            'Message 2 of the option history has the role "system"',
        ),
        (
            {"history": [{"role": "user", "content": [{"text": "a"}]}]},
            "must have text as its content",
        ),
        ({"state": "{}"}, "state must be the JSON object"),
        ({"state": {}, "session": "s"}, "A session has its own state"),
        ({"portable": True, "journal": "run.jsonl"}, "Leave out the option journal"),
        ({"files": ["missing.png"]}, "Cannot read the file missing.png (ENOENT)"),
        ({"files": [{"name": "a.png", "data": "text"}]}, "Item 1 of the option files"),
    ],
)
def test_a_wrong_option_is_refused_alike(applications, options, refusal):
    python, node = (each.run(options=options).refusal for each in applications.values())
    assert python == node and refusal in python


def test_the_state_of_one_package_is_taken_up_by_the_other(application, other, hotel):
    hotel.play(says("One."), says("Two."))
    state = application.run("First", options={"history": []}).result["state"]
    assert other.run("Second", options={"state": state}).result["state"] == {"last": "Second"}
    prompts = [request.messages[0]["content"] for request in hotel.requests]
    assert prompts == ["The last message was: nothing", "The last message was: First"]


@pytest.mark.parametrize(
    "options", [{"portable": True}, {"history": messages("user: a", "assistant: b")}]
)
def test_a_paused_run_is_a_value_that_the_other_package_resumes(application, other, hotel, options):
    hotel.play(
        says(book={"room": "7"}),
        says(refund={"amount": 1}),
        says(refund={"amount": 2}),
        says("Paid."),
    )
    picture = base64.b64encode(PICTURE).decode()
    files = [{"name": name, "base64": picture} for name in ("a.png", "copy.png")]
    first = application.run(options={**options, "files": files}).result["pending"]
    second = other.run(journal=first["journal"], options={"approve": True}).result["pending"]
    told = application.run(
        journal=second["journal"].replace("\n", "\r\n"), options={"approve": False}
    )
    assert (first["args"], second["args"]) == ({"amount": 1}, {"amount": 2})
    assert [use["status"] for use in told.result["tools_used"]] == ["ok", "ok", "ok", "blocked"]
    assert told.shown == "Paid."
    assert [request.body.count(picture.encode()) for request in hotel.requests] == [2, 2, 2, 2]
    assert second["journal"].count(picture) == 1


def test_a_journal_in_bytes_may_begin_with_a_byte_order_mark(application, hotel):
    hotel.play(says(refund={"amount": 1}), says("Paid."))
    journal = application.run(options={"portable": True}).result["pending"]["journal"]
    told = application.run(journal=f"\ufeff{journal}", as_bytes=True, options={"approve": True})
    assert told.shown == "Paid."


def test_a_journal_that_a_column_has_cut_or_changed_is_refused(application, hotel):
    hotel.play(says(book={"room": "7"}), says(refund={"amount": 1}))
    files = [{"name": "a.png", "base64": base64.b64encode(PICTURE).decode()}]
    journal = application.run(options={"portable": True, "files": files}).result["pending"][
        "journal"
    ]
    lines = journal.splitlines(keepends=True)
    damaged = {
        "is not a journal": journal[:255],
        "is cut short": "".join(lines[:2]),
        "A file in the journal": journal.replace("iVBOR", "iVBOS"),
    }
    opening = {key: value for key, value in json.loads(lines[0]).items() if key != "contents"}
    emptied = "\n".join([json.dumps(opening), *lines[1:]])
    assert application.run(journal=emptied).result["error"]["code"] == "journal_altered"
    assert "Hello" not in application.run(journal=json.dumps(journal)).refusal
    for cause, text in damaged.items():
        assert cause in application.run(journal=text, options={"approve": True}).refusal
    assert json.loads(lines[-1])["type"] == "end" and len(hotel.requests) == 2
