"""The installed packages as MCP servers over HTTP. Both must give the same refusals."""

import asyncio
import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
from support.mcp_messages import MODERN
from support.packages import ENGINES, installed_packages
from support.remote import (
    ERAS,
    PATIENCE,
    TOKEN,
    Endpoint,
    announced_url,
    over_http,
    serving_package,
)

ECHO = Path(__file__).with_name("workflows") / "echo.yaml"
HEADERS = {"accept": "application/json, text/event-stream", "authorization": f"Bearer {TOKEN}"}
AUDIENCE = {
    "TWINCAST_ALLOWED_HOSTS": "MCP.example.com, other.example",
    "TWINCAST_ALLOWED_ORIGINS": "https://App.example.com:443/",
}
LIMIT = 8 * 1024 * 1024

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


class Caller:
    """A client of either era that shows the HTTP."""

    def __init__(self, url, era=ERAS[0]):
        self.url = url
        self.era = era
        self.headers = {**HEADERS, "content-type": "application/json"}
        if era == "legacy":
            hello = {"capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
            opened = self.post("initialize", {"protocolVersion": "2025-11-25", **hello})
            self.headers["mcp-session-id"] = opened.headers["mcp-session-id"]
            self.post("notifications/initialized", {})

    def compose(self, method, params, headers=None):
        merged = dict(self.headers)
        if self.era != "legacy":
            params = {**params, "_meta": MODERN}
            merged |= {"mcp-protocol-version": self.era, "mcp-method": method}
            merged["mcp-name"] = params.get("name")
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        if not method.startswith("notifications/"):
            message["id"] = 1
        merged |= headers or {}
        return json.dumps(message), {name: value for name, value in merged.items() if value}

    def post(self, method, params, headers=None):
        content, headers = self.compose(method, params, headers)
        return send("POST", self.url, content=content, headers=headers)

    def call(self, text):
        reply = self.post("tools/call", {"name": "run_workflow", "arguments": {"input": text}})
        return json.loads(reply.text.rpartition("data: ")[2])


def send(method, url, **options):
    return httpx.request(method, url, timeout=PATIENCE, trust_env=False, verify=False, **options)


def start(command, address="127.0.0.1:0", **variables):
    server = command.start("mcp", "--http", address, env={"TWINCAST_TOKEN": TOKEN, **variables})
    return server, announced_url(server.process)


@pytest.fixture(scope="module")
def urls():
    """Both packages, with no variable of the workflow set."""
    python, node = (serving_package(installed_packages(ECHO), name)(AUDIENCE) for name in ENGINES)
    with python as first, node as second:
        yield first.url, second.url


@pytest.mark.parametrize(
    ("headers", "status", "cause"),
    [
        ({"authorization": None}, 401, "needs a token"),
        ({"authorization": f"Basic {TOKEN}"}, 401, "needs a token"),
        ({"authorization": f"Bearer {TOKEN}x"}, 401, "not this server's"),
        ({"host": "rebound.example"}, 403, "TWINCAST_ALLOWED_HOSTS"),
        ({"host": "mcp.example.com.evil.example"}, 403, "TWINCAST_ALLOWED_HOSTS"),
        ({"origin": "https://evil.example"}, 403, "TWINCAST_ALLOWED_ORIGINS"),
        ({"origin": "null"}, 403, "TWINCAST_ALLOWED_ORIGINS"),
        ({"origin": "http://app.example.com"}, 403, "TWINCAST_ALLOWED_ORIGINS"),
        ({"host": "mcp.example.com", "origin": "http://localhost"}, 403, "ALLOWED_ORIGINS"),
    ],
)
def test_strangers_are_refused_in_the_same_words(urls, headers, status, cause):
    python, node = (Caller(url).post("tools/list", {}, headers) for url in urls)
    assert (python.status_code, node.status_code) == (status, status)
    assert python.json() == node.json()
    assert cause in python.json()["error"]["message"]
    assert python.headers.get("www-authenticate") == node.headers.get("www-authenticate")
    assert ("www-authenticate" in python.headers) == (status == 401)


@pytest.mark.parametrize(
    "headers",
    [
        {"authorization": f"bearer  {TOKEN}"},
        {"host": "Mcp.Example.com:8443"},
        {"host": "[2001:db8::1]:8000"},
        {"host": "localhost:1", "origin": "http://localhost:6274"},
    ],
)
def test_the_operators_audience_is_served(urls, headers):
    for url in urls:
        reply = Caller(url).post("tools/list", {}, headers)
        assert "run_workflow" in reply.text
        assert "access-control-allow-origin" not in reply.headers


def test_a_browser_may_call_from_a_listed_origin(urls):
    page = {"origin": "https://app.example.com"}
    for url in urls:
        asked = {**page, "access-control-request-headers": "authorization"}
        preflight = send("OPTIONS", url, headers=asked)
        assert preflight.status_code == 204
        assert preflight.headers["access-control-allow-headers"] == "authorization"
        for token, status in ((HEADERS["authorization"], 200), (None, 401)):
            reply = Caller(url).post("tools/list", {}, {**page, "authorization": token})
            assert reply.status_code == status
            assert reply.headers["access-control-allow-origin"] == page["origin"]


@pytest.mark.parametrize("declared", [True, False], ids=["declared", "chunked"])
def test_an_oversized_body_is_refused(urls, declared):
    body = b" " * (LIMIT + 1)
    python, node = (
        send("POST", url, headers=HEADERS, content=body if declared else iter([body] * 2))
        for url in urls
    )
    assert (python.status_code, node.status_code) == (413, 413)
    assert python.json() == node.json()
    assert str(LIMIT) in python.text


def test_health_needs_no_token_and_other_paths_name_the_endpoint(urls):
    for url in urls:
        health = send("GET", url.replace("/mcp", "/health"), headers={"host": "probe.internal"})
        assert (health.status_code, health.json()) == (200, {"status": "ok"})
        elsewhere = send("POST", url.replace("/mcp", "/sse"))
        assert elsewhere.status_code == 404
        assert "/mcp" in elsewhere.text


def test_a_body_that_is_not_json_is_a_parse_error(urls):
    for url in urls:
        for era in ERAS:
            _, headers = Caller(url, era).compose("tools/list", {})
            reply = send("POST", url, headers=headers, content=b"{\xff")
            assert (reply.status_code, reply.json()["error"]["code"]) == (400, -32700)


def test_an_ended_session_is_not_found(urls):
    callers = [Caller(url, "legacy") for url in urls]
    for caller in callers:
        assert "LLM_URL" in caller.call("hi")["result"]["content"][0]["text"]
        assert send("DELETE", caller.url, headers=caller.headers).status_code == 200
    python, node = (caller.post("tools/list", {}) for caller in callers)
    assert (python.status_code, node.status_code) == (404, 404)
    assert python.json() == node.json()


@pytest.mark.parametrize(
    ("address", "variables", "cause"),
    [
        ("8000", {}, "takes HOST:PORT"),
        ("::1:8000", {}, "[::1]:8000"),
        ("127.0.0.1:65536", {}, "takes HOST:PORT"),
        ("127.0.0.1:{used}", {}, "the port is in use"),
        ("0.0.0.0:{used}", {}, "Set TWINCAST_TOKEN"),
        ("127.0.0.1:{used}", {"TWINCAST_TOKEN": "Bearer x"}, "the token alone"),
        ("127.0.0.1:{used}", {"TWINCAST_ALLOWED_ORIGINS": "*"}, "Entry 1 of"),
    ],
)
def test_a_server_that_cannot_start_says_why(on_both, address, variables, cause):
    with socket.create_server(("127.0.0.1", 0)) as used:
        address = address.format(used=used.getsockname()[1])
        finished = on_both("mcp", "--http", address, env=variables)
    assert finished.returncode == 2
    assert cause in finished.stderr.decode()


def test_calls_report_progress_and_stop_spending_when_cancelled(echo, model):
    server, url = start(echo, "localhost:0")

    async def converse(era):
        reports = []

        async def note(count, total, message):
            reports.append(message)

        async with over_http(Endpoint(url, TOKEN), era) as client:
            held = asyncio.create_task(client.call_tool("run_workflow", {"input": f"hold {era}"}))
            assert await asyncio.to_thread(model.next_arrival) == f"hold {era}"
            held.cancel()
            assert await asyncio.to_thread(model.next_dropped) == f"hold {era}"
            result = await client.call_tool("run_workflow", {"input": "안녕"}, None, note)
            assert (result.content[0].text, model.next_arrival()) == ("안녕", "안녕")
        assert "stage model" in reports

    for era in ERAS:
        asyncio.run(converse(era))
        assert Caller(url, era).call("cut \ud83c")["result"]["content"][0]["text"] == "cut \ufffd"
        model.next_arrival()

    caller = Caller(url, "legacy")
    with ThreadPoolExecutor() as pool:
        held = pool.submit(caller.call, "hold")
        model.next_arrival()
        caller.post("notifications/cancelled", {"requestId": 1})
        assert held.result()["error"] == {"code": -32800, "message": "Request cancelled"}
    server.process.terminate()
    assert server.wait()[1] == b""


@posix_only
def test_a_stopped_server_finishes_its_calls_and_takes_no_more(echo, model):
    server, url = start(echo, TWINCAST_GRACE_SECONDS="600")
    listening = Caller(url, "legacy").headers
    with ThreadPoolExecutor() as pool, httpx.stream("GET", url, headers=listening) as stream:
        assert stream.status_code == 200
        calls = [pool.submit(Caller(url, era).call, "hold") for era in ERAS]
        assert [model.next_arrival() for _ in calls] == ["hold", "hold"]
        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(httpx.TransportError):
            for _ in range(10_000):
                send("GET", url.replace("/mcp", "/health"))
        model.release.set()
        assert [call.result()["result"]["isError"] for call in calls] == [False, False]
        assert server.wait() == (0, b"")


@posix_only
def test_calls_that_outlast_the_grace_are_cancelled(echo, model):
    server, url = start(echo, TWINCAST_GRACE_SECONDS="0")
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(Caller(url, era).call, "hold") for era in ERAS]
        assert [model.next_arrival() for _ in calls] == ["hold", "hold"]
        server.process.send_signal(signal.SIGINT)
        assert server.wait() == (0, b"")
        assert all(isinstance(call.exception(), httpx.TransportError) for call in calls)


def test_an_ipv6_address_is_written_in_brackets(echo):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("needs IPv6 on loopback")
    _, url = start(echo, "[::1]:0", TWINCAST_TOKEN="")
    assert url.startswith("http://[::1]:")
    assert "run_workflow" in Caller(url).post("tools/list", {}, {"authorization": None}).text


def test_a_session_cannot_keep_a_large_request(urls):
    client = {"name": "x" * 70_000, "version": "1"}
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    python, node = (send("POST", url, json=message, headers=HEADERS) for url in urls)
    assert (python.status_code, python.json()) == (413, node.json())


def test_stalled_uploads_hold_a_fixed_room_and_leave_small_requests_alone(urls):
    large = {"name": "run_workflow", "arguments": {"unknown": "x" * 70_000}}
    refusals = []
    for url in urls:
        place = httpx.URL(url)
        head = (
            f"POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {TOKEN}\r\n"
            f"content-length: {LIMIT}\r\nexpect: 100-continue\r\n\r\n"
        )
        with ExitStack() as uploads:
            for _ in range(32):
                upload = uploads.enter_context(socket.create_connection((place.host, place.port)))
                upload.sendall(head.encode())
                assert upload.recv(1000).startswith(b"HTTP/1.1 100")
            refusals.append(Caller(url).post("tools/call", large))
            assert Caller(url).post("tools/list", {}).status_code == 200
        assert any(Caller(url).post("tools/call", large).status_code == 200 for _ in range(1000))
    python, node = refusals
    assert (python.status_code, python.json()) == (503, node.json())
