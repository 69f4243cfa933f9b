"""Both engines' live Worlds against one loopback service: equal replies, and equal bytes sent."""

import gzip
import hashlib
import json
from functools import partial

import pytest
from support.exchanges import (
    RETRIES,
    SECRET,
    TOKEN,
    UNSET,
    fault,
    hang_up_after,
    model,
    ok,
    response,
    stall_after,
    stream,
    tool,
)
from support.loopback import closed_address

from twincast_runtime.version import VERSION


def test_a_write_is_sent_exactly_as_given(run, service):
    headers = [("authorization", ["Bearer ", TOKEN]), ("x-name", [" 김 é "]), ("x-no", [UNSET])]
    effect = tool("POST", "/a/../%2e/{b}|", query=["q='%zz'"], headers=headers, body=['"값"'])
    assert run(effect, response(content_type="Text/Plain ; x=y")) == ok(media_type="text/plain")
    [request] = service.requests
    assert request.line == "POST /a/../%2e/{b}|?q='%zz' HTTP/1.1"
    assert request.body == '"값"'.encode()
    assert request.headers == {
        "host": f"127.0.0.1:{service.port}",
        "user-agent": f"twincast/{VERSION}",
        "accept": "*/*",
        "accept-encoding": "gzip, deflate",
        "idempotency-key": hashlib.sha256(b"run-1\n2.tool.get_order.1").hexdigest(),
        "authorization": f"Bearer {SECRET}",
        "x-name": "김 é",
        "twincast-step": "2.tool.get_order.1",
        "connection": "keep-alive",
        "content-length": "5",
    }


@pytest.mark.parametrize("body", [None, [""], ["x"]])
@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])
def test_every_method_carries_declared_headers_unchanged(run, service, method, body):
    declared = {"idempotency-key": "mine", "content-disposition": "한é", "x-empty": ""}
    headers = [(name, [value]) for name, value in declared.items()]
    assert run(tool(method, headers=headers, body=body), response(b"")) == ok("")
    assert declared.items() <= service.requests[0].headers.items()


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (tool(headers=[("x-a", ["a\r\nx-b: c"])]), fault("header_value", name="x-a")),
        (tool("POST", body=[UNSET]), fault("variable_unset")),
        (tool(path="0000/"), fault("address_invalid")),
        (tool(deadline=-1), fault("deadline", seconds=7, depth=1)),
    ],
)
def test_a_request_that_cannot_be_made_opens_no_connection(run, service, effect, expected):
    assert run(effect, response()) == expected
    assert service.connections == []


def test_a_connection_is_reused_and_cookies_are_not(run_waves, service):
    assert run_waves([[tool()]] * 3, response(set_cookie="a=b")) == [ok()] * 3
    assert len(service.connections) == 1
    assert not {"cookie", "idempotency-key"} & service.requests[2].headers.keys()


def test_many_requests_at_once_are_all_answered(run_waves):
    assert run_waves([[tool()] * 100], hang_up_after(response())) == [ok()] * 100


def test_nothing_keeps_node_alive_after_an_answer(run, node_world):
    assert run(tool(deadline=300), response(), close=False) == ok()
    assert node_world("busy") == []


@pytest.mark.parametrize("host", ["127.0.0.1", "0x7f.1", "orders.test"])
def test_a_tool_cannot_ride_on_the_models_loopback_connection(run_waves, service, host):
    waves = [[tool(reach="operator")], [tool(retry_waits=RETRIES)]]
    closed = {"TWINCAST_ALLOW_LOCAL": ""}
    replies = run_waves(waves, response(), base=f"http://{host}:{service.port}", environ=closed)
    assert replies == [ok(), fault("address_local")]
    assert len(service.requests) == 1


def test_localhost_is_found_by_the_systems_resolver(run, service):
    assert run(tool(), response(), base=f"http://localhost:{service.port}", names=None) == ok()


def test_a_reroute_moves_only_the_origin_and_is_still_guarded(run, service):
    moved = {"TWINCAST_REROUTE": f"get_order=http://127.0.0.1:{service.port}"}
    assert run(tool(), response(), base="https://shop.test/v1", environ=moved) == ok()
    assert service.requests[0].line == "GET /v1/orders HTTP/1.1"
    closed = {**moved, "TWINCAST_ALLOW_LOCAL": ""}
    assert run(tool(), response(), base="https://shop.test", environ=closed) == fault(
        "address_local"
    )


def test_a_closed_port_and_an_unknown_name_are_unreachable(run):
    with closed_address() as address:
        base = f"http://{address}"
        assert run(tool(reach="operator"), base=base) == fault("unreachable")
    assert run(tool(), base="http://nowhere.test") == fault("unreachable")


GZIP_HEAD = b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\n\r\n"
PACKED = gzip.compress(b"ok", mtime=0)


@pytest.mark.parametrize(
    "trouble", [*(response(status=status) for status in (408, 429, 500, 503)), hang_up_after(b"")]
)
def test_passing_trouble_is_retried(run, service, trouble):
    assert run(tool(retry_waits=RETRIES), trouble, trouble, response()) == ok()
    assert len(service.requests) == 3


@pytest.mark.parametrize(
    ("effect", "status", "headers", "attempts"),
    [
        (tool(retry_waits=RETRIES), 503, {}, 3),
        (tool(retry_waits=RETRIES), 404, {}, 1),
        (tool("POST"), 503, {}, 1),
        (tool(retry_waits=[500]), 429, {"retry_after": 0}, 2),
        (tool(retry_waits=[500]), 429, {"retry_after_ms": 1, "retry_after": 500}, 2),
        (tool(retry_waits=RETRIES), 429, {"retry_after": 121}, 1),
        (tool(retry_waits=RETRIES, deadline=30), 429, {"retry_after": 60}, 1),
    ],
)
def test_the_last_answer_stands_when_retries_end(run, service, effect, status, headers, attempts):
    assert run(effect, response(status=status, **headers)) == ok(status=status)
    assert len(service.requests) == attempts


@pytest.mark.parametrize(
    "sent",
    [b"", b"HTTP/1.1 200 OK\r\n\r\npart", GZIP_HEAD + PACKED[:12]],
    ids=["nothing", "plain", "gzip"],
)
def test_a_stalled_request_is_ended(run, service, sent):
    stalled = partial(run, interrupted=True)
    stall = stall_after(sent)
    assert stalled(tool(timeout=0.2, retry_waits=RETRIES), stall) == fault("timeout", seconds=0.2)
    assert len(service.requests) <= 1
    assert stalled(tool(deadline=0.2), stall) == fault("deadline", seconds=7, depth=1)
    assert stalled(tool(), stall, cancel_after=0.2) == fault("cancelled")


def test_cancelling_ends_a_wait_and_prevents_a_request(run, service):
    busy = response(status=503)
    assert run(tool(retry_waits=[100]), busy, cancel_after=0.2, interrupted=True) == fault(
        "cancelled"
    )
    assert run(tool(), busy, cancel_after=0) == fault("cancelled")
    assert service.connections == []


@pytest.mark.parametrize(
    ("method", "status", "then"),
    [("POST", 301, "GET"), ("PUT", 302, "PUT"), ("PUT", 303, "GET"), ("POST", 307, "POST")],
)
def test_a_redirect_within_the_origin_is_followed(run, service, method, status, then):
    effect = tool(method, headers=[("content-type", ["a/b"])], body=["x"])
    assert run(effect, response(status=status, location="새?a#b"), response()) == ok()
    second = service.requests[1]
    assert second.line == f"{then} /%EC%83%88?a HTTP/1.1"
    assert bool(second.body) == ("content-type" in second.headers) == (then != "GET")


@pytest.mark.parametrize(
    ("location", "requests"),
    [("/again", 6), ("//other.test:{}/", 1), ("https://127.0.0.1:{}/", 1), ("data:,x", 1)],
)
def test_any_other_redirect_is_refused(run, service, location, requests):
    away = response(status=302, location=location.format(service.port))
    assert run(tool(), away) == fault("redirect")
    assert len(service.requests) == requests


def test_http_goes_through_the_proxy_unless_exempt(run, service):
    environ = {"http_proxy": f"me:p%40ss@127.0.0.1:{service.port}", "NO_PROXY": ".orders.test"}
    assert run(tool(), response(), base="http://shop.test", environ=environ) == ok()
    assert service.requests[0].line == "GET http://shop.test/orders HTTP/1.1"
    assert service.requests[0].headers["proxy-authorization"] == "Basic bWU6cEBzcw=="
    assert (
        run(tool(), response(), base=f"http://orders.test:{service.port}", environ=environ) == ok()
    )
    assert service.requests[0].line == "GET /orders HTTP/1.1"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_https_goes_through_one_tunnel(run_waves, service, ca_file, scheme):
    environ = {"HTTPS_PROXY": f"{scheme}://me:x@127.0.0.1:{service.port}", "SSL_CERT_FILE": ca_file}
    script = [b"HTTP/1.1 200 Connected\r\n\r\n", response()]
    options = {"base": "https://orders.test", "environ": environ, "tls": scheme == "https"}
    assert run_waves([[tool()]] * 2, *script, **options) == [ok()] * 2
    connect, first, _ = service.requests
    assert connect.line == "CONNECT orders.test:443 HTTP/1.1"
    assert connect.headers["proxy-authorization"] == "Basic bWU6eA=="
    assert "proxy-authorization" not in first.headers


def test_a_proxys_refusal_is_named(run, service):
    options = {
        "base": "https://orders.test",
        "environ": {"HTTPS_PROXY": f"127.0.0.1:{service.port}"},
    }
    assert run(tool(), response(status=407), **options) == fault("proxy_refused", status=407)
    assert run(tool(), hang_up_after(b""), **options) == fault("unreachable", cause="no_tunnel")
    tunnel = b"HTTP/1.0 200 OK\nContent-Length: 5\n\nhello"
    assert run(tool(), stall_after(tunnel), **options) == fault("unreachable", cause="not_tls")
    stalled = run(tool(timeout=0.2), stall_after(b""), interrupted=True, **options)
    assert stalled == fault("timeout", seconds=0.2)


@pytest.mark.parametrize("sent", [b"", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["tunnel", "handshake"])
def test_a_connection_that_stalls_while_it_opens_ends_with_the_run(run, service, sent):
    environ = {"HTTPS_PROXY": f"127.0.0.1:{service.port}"}
    stalled = partial(run, base="https://orders.test", environ=environ, interrupted=True)

    def stall(connection):
        connection.sendall(sent)
        while connection.recv(65536):
            pass

    assert stalled(tool(deadline=0.2), stall) == fault("deadline", seconds=7, depth=1)
    write = tool("POST", timeout=600, deadline=300)
    assert stalled(write, stall, cancel_after=0.2) == fault("cancelled")


def test_a_models_error_is_a_fault_without_the_key(run):
    denied = response(f"Incorrect key {SECRET}".encode(), 401)
    assert run(model(), denied) == fault("status", status=401, body="Incorrect key [secret]")
    error = response(json.dumps({"error": {"message": SECRET}}).encode())
    assert run(model(), error) == fault("provider_error", message="[secret]")


def test_a_secret_split_over_a_stream_is_removed(run):
    first = {"index": 0, "id": "c", "function": {"name": "f", "arguments": f'"{SECRET[:5]}'}}
    second = {"index": 0, "function": {"arguments": f'{SECRET[5:]}"'}}
    deltas = [{"content": SECRET[:5]}, {"content": SECRET[5:]}]
    deltas += [{"tool_calls": [first]}, {"tool_calls": [second]}]
    reply = run(model(), stream(*deltas, finish="tool_calls"))
    assert (reply["text"], reply["calls"][0]["arguments"]) == ("[secret]", '"[secret]"')


def test_a_broken_stream_is_retried(run):
    broken = stream({"content": "Hal"}, finish=None)
    assert run(model(), broken) == fault("broken_stream")
    assert run(model(retry_waits=RETRIES), broken, stream({"content": "Whole"}))["text"] == "Whole"


def test_the_operator_can_fix_the_clock(run):
    effect = {"kind": "clock", "step": "1.clock.1", "deadline": None}
    environ = {"TWINCAST_NOW": "2026-01-31T18:00:00+09:00"}
    assert run(effect, environ=environ) == {"now": "2026-01-31T09:00:00Z"}
