"""A kept connection serves a read only while it is clean, and an early answer is still read."""

import threading

import pytest
from support.exchanges import fault, hang_up_after, model, ok, reset_after, response, tool
from world.reply_shapes import CHAT, EVENTS, OK, chunk

CHUNKED = OK + b"transfer-encoding: chunked\r\n\r\n" + chunk(b"ok") + chunk(b"")
LARGE = "a" * 6_000_000


@pytest.fixture(params=["http", "https"])
def either(request, service, ca_file):
    """The options of a run without TLS, and of one with it."""
    base = f"{request.param}://127.0.0.1:{service.port}"
    return {"base": base, "tls": request.param == "https", "environ": {"SSL_CERT_FILE": ca_file}}


@pytest.mark.parametrize(
    ("first", "connections"),
    [
        (response(), 1),
        (CHUNKED, 1),
        (b"HTTP/1.1 204 None\r\n\r\n", 1),
        (response() + b"\n", 2),
        (response() + response(b"spare"), 2),
        (CHUNKED + response(b"spare"), 2),
        (response(b"body", 204), 2),
        (response(b"body", 204)[:-4], 2),
        (response(connection="keep-alive, Close"), 2),
        (response().replace(b"1.1", b"1.0"), 2),
        (CHUNKED.replace(OK, OK + b"content-length: 2\r\n"), 2),
    ],
)
def test_only_a_clean_connection_is_used_again(run_waves, service, either, first, connections):
    assert run_waves([[tool()]] * 2, first, response(b"second"), **either)[1] == ok("second")
    assert (len(service.requests), len(service.connections)) == (2, connections)


def test_a_spare_reply_that_comes_while_a_connection_waits_is_not_used(run_waves, service):
    waiting = []

    def answer_and_wait(connection):
        waiting.append(connection)
        connection.sendall(response())
        connection.recv(1)

    def send_the_spare(connection):
        waiting.pop().sendall(response(b"spare"))
        connection.sendall(response())

    script = [answer_and_wait, send_the_spare, response(b"third")]
    assert run_waves([[tool()], [tool("POST")], [tool()]], *script)[2] == ok("third")


def test_a_stream_that_ends_after_its_last_event_leaves_its_connection_usable(run_waves, service):
    run_waves([[model()]] * 3, EVENTS + b"\r\n" + chunk(CHAT) + chunk(b""))
    assert len(service.connections) == 1
    replies = run_waves([[model()]] * 3, EVENTS + b"\r\n" + chunk(CHAT))
    assert [reply["text"] for reply in replies] == ["한"] * len(service.connections) == ["한"] * 3


@pytest.mark.parametrize(
    "trouble", [hang_up_after(b""), reset_after(b""), b"late body"], ids=["close", "reset", "bytes"]
)
def test_a_read_with_no_reply_on_a_kept_connection_goes_once_more(
    run_waves, service, either, trouble
):
    assert run_waves([[tool()]] * 2, response(), trouble, response(), **either) == [ok()] * 2
    assert (len(service.requests), len(service.connections)) == (3, 2)
    assert run_waves([[tool()]] * 2, response(), trouble, **either)[1]["fault"] == "connection_lost"
    assert len(service.requests) == 3


def test_a_read_whose_reply_had_begun_is_not_sent_again(run_waves, service):
    replies = run_waves([[tool()]] * 2, response(), hang_up_after(b"HTTP/1.1 2"), response())
    assert replies == [ok(), fault("connection_lost")]


def test_a_reset_is_not_the_end_of_a_body_that_has_no_length(run, either):
    assert run(tool(), reset_after(OK + b"\r\npart"), **either) == fault("connection_lost")
    assert run(tool(), hang_up_after(OK + b"\r\nok"), **either) == ok()


@pytest.mark.parametrize(
    "refuse",
    [
        reset_after(response(b"no", 413)),
        hang_up_after(response(b"no", 413)),
        reset_after(b"HTTP/1.0 413 Large\r\n\r\nno"),
    ],
    ids=["reset", "close", "no length"],
)
def test_an_early_refusal_of_a_large_write_is_its_answer(run, service, either, refuse):
    effect = tool("POST", body=[LARGE], headers=[("x-unread", ["1"])])
    assert run(effect, refuse, **either) == ok("no", 413)
    assert len(service.requests) == 1


def test_a_write_that_is_accepted_early_is_still_sent_whole(run, either):
    sizes, done = [], threading.Semaphore(0)

    def accept_and_read(connection):
        connection.sendall(response())
        with connection.makefile("rb") as rest:
            sizes.append(len(rest.read()))
        done.release()

    effect = tool("POST", body=[LARGE], headers=[("x-unread", ["1"])])
    assert run(effect, accept_and_read, **either) == ok()
    assert done.acquire(timeout=30) and done.acquire(timeout=30)
    # The service has taken the first bytes along with the head.
    assert min(sizes) >= len(LARGE) - 2**16
