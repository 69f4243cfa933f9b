"""Both engines' Worlds as processes that take questions, and the loopback servers they talk to."""

import json
import os
import select
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme
from support.bundling import bundled_into
from support.exchanges import LIMIT, NAMES, SECRET
from support.loopback import in_background

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def drive(command, environment, log):
    with log.open("wb") as errors:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        process = subprocess.Popen(command, env={**os.environ, **environment}, **pipes)

    def ask(*question):
        process.stdin.write(json.dumps(question).encode() + b"\n")
        process.stdin.flush()
        answer = process.stdout.readline()
        assert log.read_text(encoding="utf-8") == ""
        return json.loads(answer)

    yield ask
    process.communicate(timeout=30)
    assert (process.returncode, log.read_text(encoding="utf-8")) == (0, "")


@pytest.fixture(scope="session")
def python_world(tmp_path_factory):
    command = [sys.executable, "-W", "error::ResourceWarning", HERE / "driver.py"]
    path = {"PYTHONPATH": str(ROOT / "python-runtime" / "src")}
    yield from drive(command, path, tmp_path_factory.mktemp("python") / "stderr")


@pytest.fixture(scope="session")
def node_world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    # Verification must stay on even so.
    careless = {"NODE_TLS_REJECT_UNAUTHORIZED": "0"}
    command = ["node", "--disable-warning=Warning", bundled_into(folder, HERE / "driver.mjs")]
    yield from drive(command, careless, folder / "stderr")


class Service(socketserver.ThreadingTCPServer):
    """Plays a script, whose last entry repeats, and records each request as it arrived.

    An entry is the bytes of a response or a function of the connection. After a CONNECT is
    accepted, the service itself speaks TLS, as the far end of the tunnel would. A request with the
    header `x-unread` is answered before its body is read.
    """

    daemon_threads = True
    request_queue_size = 512

    def __init__(self, context):
        super().__init__(("127.0.0.1", 0), Conversation)
        # What waits to be joined with later bytes is lost in a reset.
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.port = self.server_address[1]
        self.context = context
        self.play([])

    def play(self, script, tls=False):
        """`tls` is true for the service's own certificate, or else a context."""
        self.script, self.tls = script, tls
        self.requests, self.connections = [], []


class Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connections.append(self.client_address)
        self.serve(self.request, self.server.tls)

    def serve(self, connection, tls):
        with suppress(OSError):
            self.converse(connection, tls)

    def converse(self, connection, tls):
        if tls:
            context = self.server.context if tls is True else tls
            with context.wrap_socket(connection, server_side=True) as secured:
                return self.converse(secured, False)
        script, requests = self.server.script, self.server.requests
        with connection.makefile("rb") as stream:
            while request := read_request(stream):
                requests.append(request)
                entry = script[min(len(requests), len(script)) - 1]
                if callable(entry):
                    entry(connection)
                    return connection.shutdown(socket.SHUT_RDWR)
                connection.sendall(entry)
                if request.line.startswith("CONNECT") and entry.startswith(b"HTTP/1.1 200"):
                    return self.tunnel(connection)
        return None

    def tunnel(self, connection):
        near, far = socket.socketpair()
        threading.Thread(target=self.serve, args=(far, True), daemon=True).start()
        with near:
            while True:
                source = select.select([connection, near], [], [])[0][0]
                data = source.recv(65536)
                if not data:
                    return
                (near if source is connection else connection).sendall(data)


def read_request(stream):
    lines = []
    while line := stream.readline().removesuffix(b"\r\n"):
        lines.append(line.decode())
    if not lines:
        return None
    headers = dict(line.split(": ", 1) for line in lines[1:])
    body = b"" if "x-unread" in headers else stream.read(int(headers.get("content-length", 0)))
    return SimpleNamespace(line=lines[0], head=lines, headers=headers, body=body)


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def ca_file(authority, tmp_path_factory):
    """As an editor on Windows would save it."""
    path = tmp_path_factory.mktemp("ca") / "ca.pem"
    text = "\ufeff# 회사 CA\n" + authority.cert_pem.bytes().decode()
    path.write_text(text, encoding="utf-8", newline="\r\n")
    return str(path)


@pytest.fixture(scope="session")
def service(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("orders.test", "127.0.0.1").configure_cert(context)
    with in_background(Service(context)) as server:
        yield server


@pytest.fixture
def run_waves(service, python_world, node_world):
    """Names resolve to the service or to nothing, so no request can leave the machine."""

    def run(waves, *script, base=None, tls=False, environ=(), interrupted=False, **options):
        opened = f"127.0.0.1:{service.port},get_order=127.0.0.1:{service.port}"
        settings = {
            "environ": {"TWINCAST_ALLOW_LOCAL": opened, **dict(environ)},
            "values": {"BASE": base or f"http://127.0.0.1:{service.port}/", "TOKEN": SECRET},
            "secrets": [SECRET],
            "limit": LIMIT,
            "names": NAMES,
            "cancel_after": None,
            "close": True,
            "waves": waves,
            **options,
        }
        seen = []
        for world in (python_world, node_world):
            service.play(script, tls)
            seen.append((world("perform", settings), service.requests, len(service.connections)))
        assert seen[0][0] == seen[1][0]
        # How much is sent before an interruption depends on the machine's load.
        assert interrupted or seen[0] == seen[1]
        return seen[0][0]

    return run


@pytest.fixture
def run(run_waves):
    return lambda effect, *script, **options: run_waves([[effect]], *script, **options)[0]
