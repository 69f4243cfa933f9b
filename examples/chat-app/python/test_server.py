"""The server on the package's test double. These tests need no model and no variable."""

import json
from base64 import b64encode
from uuid import uuid4

import pytest
from chat_app.testing import scripted
from fastapi.testclient import TestClient

from server import MAX_BODY_BYTES, create_app
from store import Store

CONVERSATION = f"/conversations/{uuid4()}"


@pytest.fixture
def serve(tmp_path):
    def serve(*replies):
        """Gives a client, and the requests to a model that has these replies in each run."""
        pipeline = scripted({"model": list(replies)})
        app = create_app(pipeline, Store(tmp_path / "chat.db"))
        return TestClient(app), pipeline.model_requests

    return serve


def ask(client, text, files=()):
    response = client.post(CONVERSATION, json={"text": text, "files": list(files)})
    return [json.loads(line) for line in response.text.splitlines()]


def upload(name, content):
    return {"name": name, "data": b64encode(content).decode()}


def test_the_answer_comes_in_deltas(serve):
    client, _ = serve({"say": "Ferns like the shade."})

    *deltas, last = ask(client, "Where do ferns grow?")

    assert "".join(delta["text"] for delta in deltas) == "Ferns like the shade."
    assert last == {"type": "done"}


def test_a_turn_is_stored_in_its_own_conversation(serve):
    client, _ = serve({"say": "Hello."})

    ask(client, "It's me")

    assert client.get(CONVERSATION).json() == [
        {"role": "user", "content": "It's me"},
        {"role": "assistant", "content": "Hello."},
    ]
    assert client.get(f"/conversations/{uuid4()}").json() == []


def test_the_model_is_shown_the_earlier_turns(serve):
    client, requests = serve({"say": "Hello."})

    ask(client, "I am Kim.")
    ask(client, "Who am I?")

    _prompt, *shown = requests[-1]["messages"]
    assert [message["content"] for message in shown] == ["I am Kim.", "Hello.", "Who am I?"]


@pytest.mark.parametrize(
    ("name", "found"),
    [("FERN", [{"name": "Boston fern", "price": 14, "in_stock": 7}]), ("' OR 1 --", [])],
)
def test_the_model_is_told_what_is_in_stock(serve, name, found):
    client, requests = serve({"call": {"check_stock": {"name": name}}}, {"say": "I have looked."})

    ask(client, "Do you have it?")

    assert json.loads(requests[-1]["messages"][-1]["content"]) == found


def test_a_picture_reaches_the_model(serve):
    client, requests = serve({"say": "A monstera."})
    picture = upload("leaf.png", b"\x89PNG\r\n\x1a\n")

    ask(client, "What is this?", [picture])

    assert f"data:image/png;base64,{picture['data']}" in json.dumps(requests)


def test_another_file_is_refused_by_name(serve):
    client, requests = serve()

    [event] = ask(client, "What is this?", [upload("notes.txt", b"Water on Mondays.")])

    assert event["type"] == "error"
    assert "notes.txt" in event["message"]
    assert requests == []


def test_a_failed_run_is_logged_and_not_stored(serve, caplog):
    client, _ = serve({"status": 500})

    [event] = ask(client, "Hello")

    assert event["type"] == "error"
    assert "500" in caplog.text
    assert client.get(CONVERSATION).json() == []


def test_a_bad_request_is_refused(serve):
    client, _ = serve()

    assert client.post(CONVERSATION, json={"text": 7}).status_code == 422
    assert client.post(CONVERSATION, json={"text": "a" * MAX_BODY_BYTES}).status_code == 413
    # Another site's page can send plain text here without the browser asking first.
    plain = {"Content-Type": "text/plain"}
    assert client.post(CONVERSATION, content='{"text": "Hi"}', headers=plain).status_code == 422
