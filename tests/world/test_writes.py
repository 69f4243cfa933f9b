"""A write is sent once, on a new connection, and a fault says whether it may have arrived."""

import pytest
from support.exchanges import LIMIT, fault, hang_up_after, ok, response, stall_after, tool
from support.loopback import closed_address

WRITE = tool("POST", body=["{}"])


def methods(service):
    return [request.line.split()[0] for request in service.requests]


@pytest.mark.parametrize(
    "first",
    [
        hang_up_after(response()),
        response() + b"\n",
        response(b"body", 204),
        response() + response(b"spare"),
    ],
    ids=["closed", "newline", "204 with a body", "spare reply"],
)
def test_what_a_read_leaves_behind_does_not_touch_a_write(run_waves, service, first):
    _, written = run_waves([[tool()], [WRITE]], first, response(b"stored"))
    assert written == ok("stored")
    assert methods(service) == ["GET", "POST"]


def test_each_write_has_a_connection_of_its_own(run_waves, service):
    assert run_waves([[tool()], [WRITE], [WRITE], [tool()]], response()) == [ok()] * 4
    assert len(service.connections) == 3


@pytest.mark.parametrize(
    ("script", "code", "detail"),
    [
        ([hang_up_after(b"")], "connection_lost", {}),
        ([hang_up_after(response()[:-1])], "connection_lost", {}),
        ([response(b"a" * (LIMIT + 1))], "too_large", {"bytes": LIMIT}),
        ([response(content_encoding="gzip")], "undecodable", {"cause": "compression"}),
        ([response(status=303, location="//other.test/")], "redirect", {}),
        ([response(status=303, location="/done"), hang_up_after(b"")], "connection_lost", {}),
        (
            [response(status=303, location="/done"), response(b"No.", status=403)],
            "status",
            {"status": 403, "body": "No."},
        ),
    ],
)
def test_a_fault_after_a_write_has_left_says_so(run, service, script, code, detail):
    assert run(WRITE, *script) == fault(code, **detail, sent=True)
    assert methods(service).count("POST") == 1


@pytest.mark.parametrize(
    "headers",
    [
        {"content_encoding": "br"},
        {"content_encoding": "gzip"},
        {"content_type": "a/b; charset=x"},
        {"content_type": "a/b; charset=euc-kr"},
    ],
)
def test_a_refusal_whose_body_cannot_be_read_keeps_its_status(run, headers):
    reply = run(WRITE, response(b"\xff\xff", status=400, **headers))
    assert (reply["status"], reply["text"]) == (400, "")


@pytest.mark.parametrize(
    ("limits", "options", "expected"),
    [
        ({"timeout": 0.5}, {}, fault("timeout", seconds=0.5, sent=True)),
        ({"deadline": 0.5}, {}, fault("deadline", seconds=7, depth=1, sent=True)),
        ({}, {"cancel_after": 0.5}, fault("cancelled", sent=True)),
    ],
    ids=["timeout", "deadline", "cancel"],
)
def test_a_write_that_is_given_up_may_have_happened(run, limits, options, expected):
    assert run(WRITE, response()) == ok()  # Loads what a first request needs.
    assert run(tool("POST", **limits), stall_after(b""), **options) == expected


def test_a_write_that_never_left_or_was_sent_back_is_not_marked(run, service):
    with closed_address() as address:
        assert run(tool("POST", reach="operator"), base=f"http://{address}") == fault("unreachable")
    assert run(WRITE, base="http://nowhere.test") == fault("unreachable")
    assert run(WRITE, environ={"TWINCAST_ALLOW_LOCAL": ""}) == fault("address_local")
    assert run(WRITE, base=f"https://127.0.0.1:{service.port}", tls=True) == fault(
        "certificate", cause="untrusted"
    )
    assert run(WRITE, cancel_after=0) == fault("cancelled")
    assert run(WRITE, response(status=307, location="//other.test/")) == fault("redirect")
