"""What one caller can hold, and that the others are served meanwhile."""

import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from support.gateway import Session, eventually

LARGE = {"input": "x" * 300_000}


@pytest.fixture
def greedy(site, gateway):
    return gateway.caller(site.token("greedy", "bank"), "bank")


@contextmanager
def stalled_upload(caller, length):
    """A request whose body never comes. The gateway has taken it when it asks for the body."""
    url = urlsplit(caller.url)
    head = (
        f"POST {url.path} HTTP/1.1\r\nhost: {url.netloc}\r\ncontent-length: {length}\r\n"
        f"authorization: Bearer {caller.token}\r\nexpect: 100-continue\r\n\r\n"
    )
    with socket.create_connection((url.hostname, url.port)) as connection:
        connection.sendall(head.encode())
        assert connection.recv(1000).startswith(b"HTTP/1.1 100")
        yield


def test_a_new_session_ends_only_its_own_callers_idlest(greedy, alice):
    others = Session(alice)
    sessions = [Session(greedy) for _ in range(3)]
    assert [each.ping() for each in (others, *sessions)] == [200, 404, 200, 200]


def test_a_caller_whose_sessions_are_all_busy_is_told_the_cap(greedy, alice, bank):
    sessions = [Session(greedy) for _ in range(2)]
    for session in sessions:
        # The call goes on in its session after the connection has closed.
        with session.calling(input="hold:crowd"):
            pass
    eventually(lambda: bank.held["crowd"] == 2)
    refused = Session(greedy).opened
    assert (refused.status_code, "`limits.sessions`" in refused.text) == (429, True)
    assert Session(alice).ping() == 200
    bank.release("crowd")
    eventually(lambda: Session(greedy).opened.status_code == 200)
    assert "crowd" not in bank.abandoned


def test_a_session_cannot_keep_a_large_request(alice):
    assert Session(alice, name="x" * 70_000).opened.status_code == 413


def test_bodies_that_are_being_read_count_as_their_callers_memory(greedy, alice):
    with stalled_upload(greedy, 900_000):
        refused = greedy.post(LARGE)
        assert (refused.status_code, "`limits.memory_mib`" in refused.text) == (429, True)
        assert greedy.call(input="Hi")["stop_reason"] == "completed"
        assert alice.call(**LARGE)["stop_reason"] == "completed"
    eventually(lambda: greedy.post({**LARGE, "cancel": True}).status_code == 200)


def test_a_caller_can_keep_only_so_many_requests_open(greedy, alice):
    with ExitStack() as uploads:
        for _ in range(2 + 4 * 2):
            uploads.enter_context(stalled_upload(greedy, 10))
        refused = greedy.post({})
        assert (refused.status_code, "10 requests and streams" in refused.text) == (429, True)
        assert alice.post({}).status_code == 200
    eventually(lambda: greedy.post({}).status_code == 200)
