"""The server on the package's test double. These tests need no model and no variable."""

import json
from base64 import b64encode
from unittest.mock import Mock
from uuid import uuid4

import pytest
from chat_app.testing import scripted
from fastapi.testclient import TestClient

from server import MAX_BODY_BYTES, create_app
from store import Store

CONVERSATION = f"/conversations/{uuid4()}"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "chat.db")


@pytest.fixture
def serve(store):
    """Gives a client of a server whose model gives these replies in each run."""
    return lambda *replies: TestClient(create_app(scripted({"model": list(replies)}), store))


def ask(client, text, files=()):
    response = client.post(CONVERSATION, json={"text": text, "files": list(files)})
    return [json.loads(line) for line in response.text.splitlines()]


def upload(name, content):
    return {"name": name, "data": b64encode(content).decode()}


def test_the_answer_comes_in_deltas(serve):
    *deltas, last = ask(serve({"say": "Ferns like the shade."}), "Where do ferns grow?")

    assert "".join(delta["text"] for delta in deltas) == "Ferns like the shade."
    assert last == {"type": "done"}


def test_a_turn_is_stored_in_its_own_conversation(serve):
    client = serve({"say": "Hello."})

    ask(client, "It's me")

    assert client.get(CONVERSATION).json() == [
        {"role": "user", "content": "It's me"},
        {"role": "assistant", "content": "Hello."},
    ]
    assert client.get(f"/conversations/{uuid4()}").json() == []


def test_the_model_can_check_the_stock(serve, store, monkeypatch):
    find_plants = Mock(wraps=store.find_plants)
    monkeypatch.setattr(store, "find_plants", find_plants)
    client = serve({"call": {"check_stock": {"name": "fern"}}}, {"say": "We have seven."})

    assert ask(client, "Do you have ferns?")[-1] == {"type": "done"}
    find_plants.assert_called_once_with(name="fern")


def test_plants_are_found_by_a_part_of_their_name(store):
    assert store.find_plants("FERN") == [{"name": "Boston fern", "price": 14, "in_stock": 7}]
    assert store.find_plants("' OR 1 --") == []


def test_a_picture_is_taken_and_another_file_is_refused_by_name(serve):
    client = serve({"say": "A monstera."})

    taken = ask(client, "What is this?", [upload("leaf.png", b"\x89PNG\r\n\x1a\n")])
    [refused] = ask(client, "And this?", [upload("notes.txt", b"Water on Mondays.")])

    assert taken[-1] == {"type": "done"}
    assert refused["type"] == "error"
    assert "notes.txt" in refused["message"]


def test_a_failed_run_is_logged_and_not_stored(serve, caplog):
    client = serve({"status": 500})

    [event] = ask(client, "Hello")

    assert event["type"] == "error"
    assert "500" in caplog.text
    assert client.get(CONVERSATION).json() == []


def test_a_bad_request_is_refused(serve):
    client = serve()

    assert client.post(CONVERSATION, json={"text": 7}).status_code == 422
    assert client.post(CONVERSATION, json={"text": "a" * MAX_BODY_BYTES}).status_code == 413
    # Another site's page can send plain text here without the browser asking first.
    plain = {"Content-Type": "text/plain"}
    assert client.post(CONVERSATION, content='{"text": "Hi"}', headers=plain).status_code == 422
