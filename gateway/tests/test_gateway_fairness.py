"""What one caller can hold, and that the others are served meanwhile."""

import asyncio
import json
import socket
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from support.gateway import Session, eventually
from support.loop_workflow import write_loop
from support.remote import ERAS, Endpoint, over_http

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


def test_a_run_whose_replies_fill_its_callers_memory_is_stopped(greedy, alice):
    error = greedy.call(input="fill:600000")["error"]
    assert (error["code"], "`limits.memory_mib`" in error["message"]) == ("too_much_memory", True)
    assert greedy.call(input="Hi")["stop_reason"] == "completed"
    assert alice.call(input="fill:600000")["stop_reason"] == "completed"


def test_an_answer_waits_until_its_caller_has_room_for_it(gateway, greedy, alice, bank):
    run_id = greedy.start_and_hang_up(input="hold:room fill:50000")
    alice.call(input="By this run's end the gateway has seen the connection close.")
    bank.release("room")
    eventually(lambda: run_id in [line["run_id"] for line in gateway.log("run_finished")])
    with stalled_upload(greedy, 900_000):
        error = greedy.call(run_id=run_id)["error"]
        assert (error["code"], run_id in error["message"]) == ("too_much_memory", True)
    assert eventually(lambda: greedy.call(run_id=run_id).get("final_output")).endswith("가")


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("with_progress", [False, True])
def test_a_large_input_and_its_answer_arrive_whole(alice, era, with_progress):
    text = 'A "large" 입력\\ }\u2028' * 10_000

    async def ignore(*progress):
        pass

    async def call():
        async with over_http(Endpoint(alice.url, alice.token), era) as client:
            progressed = ignore if with_progress else None
            return await client.call_tool("run_workflow", {"input": text}, None, progressed)

    result = asyncio.run(call())
    assert result.content[0].text == f"v1.0.0 turn 1: {text}"
    assert result.structured_content["final_output"] == result.content[0].text


def test_a_large_request_is_checked_like_a_small_one(alice):
    assert "big integer" in alice.call(input=[2**60] * 1000)["error"]["message"]
    assert alice.call(input="x" * 2**20 + "x")["error"]["code"] == "input_too_large"
    refused = alice.post({"input": "Hi", "session": "x" * 70_000})
    assert (refused.status_code, "Apart from its input" in refused.text) == (413, True)


def test_only_the_first_events_of_a_long_loop_are_kept(site, gateway, tmp_path):
    site.deploy(write_loop(tmp_path, "loop", 1000))
    token = site.token("alice", "loop")
    headers, api = {"authorization": f"Bearer {token}"}, f"{gateway.url}/console/api/runs"
    run = gateway.http.post(api, headers=headers, json={"workflow": "loop", "input": "x"}).json()
    lines = gateway.http.get(f"{api}/{run['run_id']}", headers=headers).text.splitlines()
    last_event, ending = map(json.loads, lines[-2:])
    assert (len(lines), last_event) == (2003, {"event": {"type": "omitted"}})
    assert len(ending["run"]["tools_used"]) == 1000
