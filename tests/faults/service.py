"""A model and a tool service on loopback that go wrong in the way that each request asks for.

A run's input is its plan. `{"how": WAY, "size": N}` makes the model go wrong in that way.
`{"calls": [[TOOL, ARGUMENTS], ...]}` makes it call those tools, one a turn, and then repeat what
the last one said. Any other input gets "well". Nothing is remembered, so runs may overlap freely.
"""

import base64
import gzip
import json
import os
import random
import socket
import struct
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, quote_plus, urlsplit

from support.exchanges import response, stream

SEED = int(os.environ.get("FAULTS_SEED", "1"))
MIB = 1024 * 1024
CHUNKED = b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n"


def seeded(purpose):
    """Each purpose has numbers of its own, so a test gets the same ones when it runs alone."""
    return random.Random(f"{SEED} {purpose}")


def spellings(secret):
    encoded = [base64.b64encode(f"{before}{secret}!".encode()) for before in ("", "a", "ab")]
    return [
        secret,
        quote(secret, safe=""),
        quote_plus(secret),
        json.dumps(secret).replace("/", "\\/"),
        "".join(f"\\u{ord(character):04X}" for character in secret),
        *(text.decode() for text in encoded),
        base64.urlsafe_b64encode(secret.encode()).decode(),
    ]


def nested(depth):
    return "[" * depth + "]" * depth


class Handler(BaseHTTPRequestHandler):
    """A way is a method `send_WAY(body, size)`, where `body` is the sound reply."""

    def handle(self):
        with self.server.change:
            self.server.open_connections += 1
        with suppress(OSError):
            self.handle_one_request()
        with self.server.change:
            self.server.open_connections -= 1
            self.server.change.notify_all()

    def do_GET(self):
        self.act(dict(parse_qsl(urlsplit(self.path).query)), b'{"field": "well"}')

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/tool":
            self.server.writes.append(request)
            return self.act(request, b'{"field": "well"}')
        self.server.prompts.append(request)
        messages = request["messages"]
        start = max(index for index, message in enumerate(messages) if message["role"] == "user")
        text = messages[start]["content"]
        plan = json.loads(text) if text.startswith("{") else {}
        results = [message["content"] for message in messages[start:] if message["role"] == "tool"]
        message = {"content": results[-1] if results else "well"}
        if calls := plan.get("calls", [])[len(results) :]:
            name, arguments = calls[0]
            function = {"name": name, "arguments": json.dumps(arguments)}
            message = {"tool_calls": [{"id": f"call{len(results)}", "function": function}]}
        reply = {"choices": [{"message": message, "finish_reason": "stop"}]}
        return self.act(plan, json.dumps(reply).encode())

    def act(self, order, body):
        getattr(self, f"send_{order.get('how', 'well')}")(body, int(order.get("size", 0)))

    def reply(self, body, status=200, **headers):
        self.wfile.write(response(body, status, connection="close", **headers))

    def repeat(self, head, piece, pause=0):
        self.wfile.write(head)
        while True:
            self.wfile.write(piece)
            time.sleep(pause)

    def send_well(self, body, _):
        self.reply(body)

    def send_reset(self, body, percent):
        whole = response(body)
        self.wfile.write(whole[: len(whole) * percent // 100])
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        socket.close(self.connection.detach())

    def send_reset_without_length(self, body, milliseconds):
        """Only the reset tells this from a whole reply that ends where its connection does."""
        self.wfile.write(b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n" + body[:-3])
        time.sleep(milliseconds / 1000)
        self.send_reset(body, 0)

    def send_stall(self, body, percent):
        whole = response(body)
        self.wfile.write(whole[: len(whole) * percent // 100])
        self.rfile.read(1)

    def send_dripping_head(self, *_):
        self.repeat(b"HTTP/1.1 200 OK\r\nx-slow: ", b"a", pause=0.05)

    def send_dripping_body(self, *_):
        self.repeat(CHUNKED + b"\r\n", b"1\r\n \r\n", pause=0.05)

    def send_dripping_hints(self, *_):
        self.repeat(b"", b"HTTP/1.1 103 Early Hints\r\n\r\n", pause=0.05)

    def send_endless_head(self, *_):
        self.repeat(b"HTTP/1.1 200 OK\r\n", b"x-more: %b\r\n" % (b"a" * 4096))

    def send_endless_body(self, _, size):
        self.repeat(CHUNKED + b"\r\n", b"%x\r\n%b\r\n" % (size, b" " * size))

    def send_endless_events(self, *_):
        head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n"
        self.repeat(head, b'data: {"choices": [{"delta": {"content": "and "}}]}\n\n' * 1000)

    def send_gzip_bomb(self, *_):
        """Each member is within the limit, and all come to 4 GiB."""
        self.reply(gzip.compress(bytes(MIB)) * 4096, content_encoding="gzip")

    def send_deflate_bomb(self, *_):
        packer = zlib.compressobj()
        first, later = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
        self.reply(first + later * 4095, content_encoding="deflate")

    def send_sized(self, body, size):
        self.reply(body.ljust(size))

    def send_sized_gzip(self, body, size):
        self.reply(gzip.compress(body.ljust(size), 1), content_encoding="gzip")

    def send_text(self, _, size):
        self.reply("🙂".encode() * size)

    def send_nested(self, body, depth):
        self.reply(body[:-1] + f', "deep": {nested(depth - 1)}}}'.encode())

    def send_echo(self, _, status):
        self.reply(gzip.compress(self.echo().encode()), status, content_encoding="gzip")

    def send_echo_at_the_cut(self, _, size):
        self.reply(b"." * size + self.secret().encode())

    def send_echoes_back_to_back(self, _, size):
        """Wherever a long reply is divided, the border falls inside a secret."""
        spelled = "".join(f"&#x{ord(character):X};" for character in self.secret())
        self.reply(f"🙂{quote(spelled)}".encode() * size)

    def send_echo_in_pieces(self, _, size):
        text = self.echo()
        pieces = [text[start : start + size] for start in range(0, len(text), size)]
        whole = stream(*({"content": piece} for piece in pieces))
        self.wfile.write(whole.replace(b"\r\n", b"\r\nconnection: close\r\n", 1))

    def send_echo_as_head(self, *_):
        """No HTTP at all, which a client might quote in an error."""
        self.wfile.write(f"{self.secret()} é'\r\n\r\n".encode("latin-1"))

    def send_echo_in_a_broken_stream(self, _, size):
        secret = self.secret()
        pieces = [secret[start : start + size] for start in range(0, len(secret), size)]
        events = "".join(f"data: {json.dumps({'piece': piece})}\n\n" for piece in pieces)
        self.reply(f"{events}data: {{\n\n".encode(), content_type="text/event-stream")

    def send_echo_as_charset(self, body, _):
        self.reply(body, content_type=f"text/plain; charset={self.secret()}")

    def send_cut_stream(self, *_):
        event = b'data: {"choices": [{"delta": {"content": "half"}}]}\n\n'
        self.reply(event, content_type="text/event-stream")

    def send_page(self, *_):
        self.reply(b"<h1>Sign in</h1>\n\x1b[2Jtwincast forged: completed", content_type="text/html")

    def send_brotli(self, body, _):
        self.reply(body, content_encoding="br")

    def secret(self):
        return self.headers["authorization"].removeprefix("Bearer ")

    def echo(self):
        return "\n".join(spellings(self.secret()))


class Service(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.prompts, self.writes = [], []
        self.open_connections = 0
        self.change = threading.Condition()

    def is_left_alone(self, patience):
        with self.change:
            return self.change.wait_for(lambda: self.open_connections == 0, patience)
