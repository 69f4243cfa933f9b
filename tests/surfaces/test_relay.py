"""`twincast-runtime relay`, from the engine's tarball, before real and scripted servers."""

import asyncio
import base64
import dataclasses
import json
import queue
import select
import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from support.loopback import closed_address, in_background
from support.mcp_messages import MODERN, request
from support.packages import WORKFLOWS, installed_packages
from support.remote import (
    ERAS,
    PATIENCE,
    TOKEN,
    Endpoint,
    announced_url,
    check_scenarios,
    engine_command,
    installed_engine,
    over_http,
    serving_package,
    through_relay,
)

HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "tests", "version": "1"},
}


class Scripted(BaseHTTPRequestHandler):
    """Gives the next of `replies`: a status, a media type and the pieces of a body.

    As a proxy, it tunnels every request to the test's own `behind`, whatever host is named.
    """

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.requests.put((self.path, self.headers, body.decode()))
        status, media_type, *pieces = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("content-type", media_type)
        self.end_headers()
        for piece in pieces:
            piece() if callable(piece) else self.wfile.write(piece.encode())

    def do_CONNECT(self):
        self.server.requests.put((self.path, self.headers, ""))
        with socket.create_connection(self.server.behind.server_address) as far, suppress(OSError):
            self.send_response(200)
            self.end_headers()
            other = {self.connection: far, far: self.connection}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def scripted():
    def start(*replies, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.replies, server.requests = list(replies), queue.Queue()
        server.url = f"http://127.0.0.1:{server.server_port}"
        return servers.enter_context(in_background(server))

    with ExitStack() as servers:
        yield start


@pytest.fixture
def relay(command_of):
    command = command_of("echo", "node")
    environment = {**command.environment, "TWINCAST_TOKEN": TOKEN}
    return dataclasses.replace(command, argv=[engine_command(), "relay"], environment=environment)


def call(text, meta=MODERN):
    params = {"name": "run_workflow", "arguments": {"input": text}, "_meta": meta}
    return request("tools/call", params)


def answer(number=1, status=200, **members):
    return status, "application/json", json.dumps({"jsonrpc": "2.0", "id": number, **members})


def complaint(relay):
    """Sends a call that must fail. The error is the same for the client and on standard error."""
    message = relay.ask(call("hi"))["error"]["message"]
    relay.process.stdin.close()
    assert relay.wait() == (0, f"error: {message}\n".encode())
    assert TOKEN not in message
    return message


def start_server(command, address="127.0.0.1:0"):
    server = command.start("mcp", "--http", address, env={"TWINCAST_TOKEN": TOKEN})
    return server, announced_url(server.process)


def test_scenarios_give_the_recorded_results_over_http_and_through_the_relay(engine):
    folder = WORKFLOWS / "judge"
    serve = serving_package(installed_packages(folder), engine)
    assert check_scenarios(folder, serve, over_http, through_relay) >= 40


def test_progress_and_cancellation_are_passed_on(echo, model):
    _, url = start_server(echo)

    async def converse(era):
        working = asyncio.Event()

        async def note(count, total, message):
            if message == "stage model":
                working.set()

        async with through_relay(Endpoint(url, TOKEN), era) as client:
            held = asyncio.create_task(
                client.call_tool("run_workflow", {"input": "hold"}, None, note)
            )
            await asyncio.wait_for(working.wait(), PATIENCE)
            await asyncio.to_thread(model.next_arrival)
            held.cancel()
            assert await asyncio.to_thread(model.next_dropped) == "hold"
            result = await client.call_tool("run_workflow", {"input": "안녕"})
            assert (result.content[0].text, model.next_arrival()) == ("안녕", "안녕")

    for era in ERAS:
        asyncio.run(converse(era))


def test_a_session_outlives_a_restart_and_its_runs_end_with_the_relay(command_of, relay, model):
    server, url = start_server(command_of("echo", "node"))
    client = relay.start(url)
    initialized = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    client.send(request("initialize", HELLO, 0), initialized, call("first", {}))
    assert [client.receive()["id"], client.receive()["id"]] == [0, 1]
    server.process.terminate()
    server.wait()
    start_server(command_of("echo", "node"), url.split("/")[2])
    assert client.ask(call("second", {}))["result"]["content"][0]["text"] == "second"
    client.send(call("hold", {}))
    assert [model.next_arrival() for _ in range(3)] == ["first", "second", "hold"]
    client.process.stdin.close()
    assert client.wait() == (0, b"")
    assert model.next_dropped() == "hold"


def test_a_question_is_passed_on_while_its_call_waits(relay, scripted):
    question = request("elicitation/create", {"message": "Sure?"}, "q")
    answered = threading.Event()
    first, rest = f": ping\r\n\r\ndata: {json.dumps(question)}\r\n\r\n", answer(result={})[2]
    server = scripted(
        answer(0, result=HELLO),
        (200, "text/event-stream", first, lambda: answered.wait(PATIENCE), f"data: {rest}\n\n"),
        (202, "text/plain", answered.set),
    )
    client = relay.start(server.url)
    client.ask(request("initialize", HELLO, 0))
    assert client.ask(call("hi", {})) == question
    reply = {"jsonrpc": "2.0", "id": "q", "result": {"action": "accept"}}
    assert client.ask(reply)["result"] == {}
    _, headers, body = list(server.requests.queue)[-1]
    assert (headers["mcp-protocol-version"], json.loads(body)) == ("2025-11-25", reply)


def test_big_integers_keep_their_digits(relay, scripted):
    big = 2**64 + 1
    status, media_type, body = answer(big, result={"amount": -big})
    server = scripted((status, media_type, body.replace(", ", ",\r\n")))
    sent = {**call(big), "id": big}
    assert relay.start(server.url).ask(sent) == json.loads(body)
    assert server.requests.get()[2] == json.dumps(sent)


def test_modern_headers_follow_the_body_and_the_tools_schema(relay, scripted):
    schema = {"properties": {"input": {"properties": {"city": {"x-mcp-header": "City"}}}}}
    server = scripted(
        answer(status=400, error={"code": -32020, "message": "Mcp-Param-City is missing"}),
        answer("relay", result={"tools": [{"name": "run_workflow", "inputSchema": schema}]}),
        answer(result={}),
    )
    assert relay.start(server.url).ask(call({"city": "서울"}))["result"] == {}
    _, headers, _ = list(server.requests.queue)[-1]
    assert {name.lower(): value for name, value in headers.items() if "mcp-" in name} == {
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "run_workflow",
        "mcp-param-city": f"=?base64?{base64.b64encode('서울'.encode()).decode()}?=",
    }
    assert headers["authorization"] == f"Bearer {TOKEN}"


@pytest.mark.parametrize(
    ("reply", "token", "cause"),
    [
        ((401, "text/plain"), "", "Set TWINCAST_TOKEN"),
        (answer(status=401, error={"message": f"Bad {TOKEN}"}), TOKEN, "expired or revoked"),
        (answer(None, 403, error={"message": "Not granted."}), TOKEN, "It said: Not granted."),
        ((404, "text/html", "<h1>Not found</h1>"), TOKEN, "ends in /mcp"),
        ((307, "text/plain"), TOKEN, "follows no redirect"),
        ((200, "text/html", "<h1>Sign in</h1>"), TOKEN, "no MCP answer"),
    ],
)
def test_a_refusal_is_explained(relay, scripted, reply, token, cause):
    url = f"{scripted(reply).url}/mcp?key={TOKEN}"
    assert cause in complaint(relay.start(url, env={"TWINCAST_TOKEN": token}))


def test_an_unreachable_server_is_explained_and_a_bad_line_is_survived(relay):
    with closed_address() as address:
        client = relay.start(f"http://{address}/mcp")
        client.process.stdin.write(b"\xef\xbb\xbf\r\nnot json\r\n")
        client.send()
        assert client.receive()["error"]["code"] == -32600
        assert "Cannot reach http://127.0.0.1" in complaint(client)


def test_https_goes_through_the_proxy_and_needs_a_trusted_certificate(relay, scripted, tmp_path):
    authority = trustme.CA()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("mcp.invalid").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    proxy = scripted()
    proxy.behind = scripted(answer(result={}), tls=tls)
    variables = {"HTTPS_PROXY": proxy.url.replace("//", "//me:pass@")}
    assert "SSL_CERT_FILE" in complaint(relay.start("https://mcp.invalid/mcp", env=variables))
    variables["SSL_CERT_FILE"] = str(tmp_path / "ca.pem")
    assert relay.start("https://mcp.invalid/mcp", env=variables).ask(call("hi"))["result"] == {}
    path, headers, _ = proxy.requests.get()
    assert (path, headers["proxy-authorization"]) == ("mcp.invalid:443", "Basic bWU6cGFzcw==")
    assert "authorization" not in headers
    assert "proxy-authorization" not in proxy.behind.requests.get()[1]


def test_a_token_goes_over_plain_http_only_when_allowed(relay, scripted):
    proxy = scripted(answer(result={}))
    url, variables = "http://mcp.invalid/mcp", {"HTTP_PROXY": proxy.url}
    refused = relay.run(url, env=variables)
    assert (refused.returncode, b"--allow-http" in refused.stderr) == (2, True)
    assert relay.start(url, "--allow-http", env=variables).ask(call("hi"))["result"] == {}
    assert [path for path, _, _ in proxy.requests.queue] == [url]


@pytest.mark.parametrize("arguments", [[], ["localhost/mcp"], ["https://me:pass@localhost/mcp"]])
def test_wrong_usage_is_explained(relay, arguments):
    finished = relay.run(*arguments)
    assert (finished.returncode, finished.stdout) == (2, b"")
    assert b"URL" in finished.stderr and b"pass@" not in finished.stderr


def test_npx_finds_the_command_and_a_workflows_package_does_not_have_it():
    prefix = installed_packages(WORKFLOWS / "judge").installed.npm_prefix
    assert not [*prefix.rglob(".bin/twincast-runtime*"), *prefix.rglob("relay.cjs")]
    npx = [shutil.which("npx"), "--offline", "--no", "--", "twincast-runtime", "relay", "--help"]
    shown = subprocess.run(npx, cwd=installed_engine(), capture_output=True, check=True)
    assert b"TWINCAST_TOKEN" in shown.stdout
