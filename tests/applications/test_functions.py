"""The functions that an application lends are tools like any other."""

import base64
import json

import pytest

from .hotel import KEY, says


def call(application, hotel, options=(), **calls):
    """The status of the one call, what the model was told of it, and the result."""
    hotel.play(says(**calls), says("Done."))
    result = application.run(options=options).result
    return result["tools_used"][1]["status"], hotel.requests[1].messages[-1]["content"], result


@pytest.mark.parametrize(
    ("calls", "status", "told"),
    [
        ({"find_guest": {"email": "kim"}}, "ok", '["kim",1]'),
        ({"find_guest": {"email": "kim", "nights": 3}}, "ok", '["kim",3]'),
        ({"book": {"room": "7"}}, "ok", "null"),
        ({"find_guest": {"email": 1}}, "invalid", "must be of type string"),
        ({"find_guest": {"email": "nobody"}}, "error", "The function failed: no such guest"),
        ({"find_guest": {"email": "gone"}}, "error", "The function failed: gave up"),
        ({"find_guest": {"email": "row"}}, "ok", '{"name":"Kim","since":"2026-01-31"}'),
        ({"find_guest": {"email": "odd"}}, "error", "The function's result is not JSON"),
        ({"book": {"room": "slow"}}, "unknown", "within its `timeout` of 0.5 seconds"),
    ],
)
def test_both_packages_tell_the_model_the_same_of_a_call(applications, hotel, calls, status, told):
    python, node = (call(application, hotel, **calls) for application in applications.values())
    assert python == node
    assert python[0] == status and told in python[1]


def test_text_that_no_guard_could_read_is_not_shown_to_the_model(applications, hotel):
    python, node = (
        call(each, hotel, find_guest={"email": "sheet"}) for each in applications.values()
    )
    [part] = python[1]
    assert python == node and part["text"].startswith(
        "Attached file, of a type that cannot be shown"
    )


def test_a_missing_function_is_refused_before_any_request(application, hotel, tmp_path):
    hotel.play()
    journal = tmp_path / "run.jsonl"
    refusal = application.run(tools=["book", "stamp"], options={"journal": str(journal)}).refusal
    assert "functions from its application: find_guest, refund." in refusal
    assert not hotel.requests and not journal.exists()


def test_only_a_function_that_writes_is_announced_in_the_journal(application, hotel, tmp_path):
    journal = tmp_path / "run.jsonl"
    call(
        application, hotel, {"journal": str(journal)}, find_guest={"email": "a"}, book={"room": "7"}
    )
    records = [json.loads(line) for line in journal.read_text().splitlines()]
    calls = [(r["type"], r["request"]["function"]) for r in records if r.get("kind") == "host"]
    assert calls == [("effect", "find_guest"), ("intent", "book"), ("effect", "book")]


def test_a_function_gets_a_file_and_gives_one_to_the_caller(application, hotel):
    file = {"name": "bill.pdf", "base64": base64.b64encode(b"%PDF-\xff").decode()}
    hotel.play(says("Seen."))
    application.run(options={"files": [file]})
    label = hotel.requests[0].messages[-1]["content"][0]["text"]
    document = json.loads(label.removeprefix("Attached file: "))
    _, told, result = call(application, hotel, {"files": [file]}, stamp={"document": document})
    [artifact] = result["artifacts"]
    assert (artifact["title"], artifact["encoding"]) == ("stamped.pdf", "base64")
    assert base64.b64decode(artifact["content"]) == b"%PDF-\xff!"
    assert json.loads(told)["name"] == "stamped.pdf"


def test_a_secret_in_a_files_text_or_name_reaches_neither_model_nor_journal(
    application, hotel, tmp_path
):
    hotel.play(says("Seen."))
    text = base64.b64encode(f"key,{KEY}\n".encode()).decode()
    journal = tmp_path / "run.jsonl"
    application.run(
        options={"files": [{"name": f"{KEY}.csv", "base64": text}], "journal": str(journal)}
    )
    [stored] = json.loads(journal.read_text().splitlines()[0])["contents"].values()
    assert base64.b64decode(stored) == b"key,[secret]\n"
    assert b"4567_89" not in hotel.requests[0].body + journal.read_bytes()
