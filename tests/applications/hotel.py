"""A server that gives each request the next reply, piece by piece, and streams of three APIs."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-hotel/0123+4567_89"


class Reply(NamedTuple):
    """A piece is bytes to send, or an event to wait for."""

    pieces: list
    status: int = 200
    headers: tuple = (("content-type", "text/event-stream"),)


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def messages(self):
        return json.loads(self.body)["messages"]


class Hotel(ThreadingHTTPServer):
    """`hung_up` is set when a client has closed its connection in the middle of a reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def play(self, *replies):
        self.replies, self.requests, self.hung_up = list(replies), [], threading.Event()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.requests.append(Request(self.path, self.headers, body))
        reply, hung_up = self.server.replies.pop(0), self.server.hung_up
        self.send_response(reply.status)
        for name, value in (*reply.headers, ("retry-after", "0")):
            self.send_header(name, value)
        self.end_headers()
        try:
            for piece in reply.pieces:
                self.wfile.write(piece) if isinstance(piece, bytes) else self._wait_for(piece)
        except OSError:
            hung_up.set()

    def _wait_for(self, gate):
        while not gate.wait(0.01):
            try:
                if not self.connection.recv(1, socket.MSG_DONTWAIT):
                    raise ConnectionResetError
            except BlockingIOError:
                pass

    def log_message(self, *_):
        pass


def events_of(api, texts, calls=()):
    """The data of a stream's events: one for each text, and then the calls and the end."""
    return {"chat": _chat, "openai": _responses, "anthropic": _messages}[api](texts, calls)


def framed(data):
    return f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n".encode()


def says(*texts, **calls):
    """A reply of the chat API. A text may be an event to wait for. A call is `TOOL=ARGS`."""
    pieces = []
    for text in texts:
        is_text = isinstance(text, str)
        pieces += map(framed, _chat([text], ())[:-1]) if is_text else [text]
    return Reply([*pieces, *map(framed, _chat([], calls.items()))])


def _chat(texts, calls):
    deltas = [{"content": text} for text in texts]
    for index, (name, arguments) in enumerate(calls):
        function = {"name": name, "arguments": json.dumps(arguments)}
        deltas.append({"tool_calls": [{"index": index, "id": f"c{index}", "function": function}]})
    return [*({"choices": [{"delta": delta}]} for delta in deltas), "[DONE]"]


def _responses(texts, calls):
    aside = {"type": "message", "phase": "commentary", "content": [{"text": "Thinking aloud."}]}
    items = [aside, {"type": "message", "content": [{"text": "".join(texts)}]}]
    for name, arguments in calls:
        call = {"call_id": "c0", "name": name, "arguments": json.dumps(arguments)}
        items.append({"type": "function_call", **call})
    delta = {"type": "response.output_text.delta"}
    return [
        {"type": "response.output_item.added", "output_index": 0, "item": aside},
        {**delta, "output_index": 0, "delta": "Thinking aloud."},
        *({**delta, "output_index": 1, "delta": text} for text in texts),
        {"type": "response.completed", "response": {"status": "completed", "output": items}},
    ]


def _messages(texts, calls):
    start, delta = {"type": "content_block_start"}, {"type": "content_block_delta"}
    events = [
        {**start, "index": 0, "content_block": {"type": "thinking", "thinking": ""}},
        {**delta, "index": 0, "delta": {"type": "thinking_delta", "thinking": "Hmm."}},
        {**start, "index": 1, "content_block": {"type": "text", "text": ""}},
        *({**delta, "index": 1, "delta": {"type": "text_delta", "text": text}} for text in texts),
    ]
    for name, arguments in calls:
        block = {"type": "tool_use", "id": "c0", "name": name, "input": arguments}
        events.append({**start, "index": 2, "content_block": block})
    return [*events, {"type": "message_stop"}]
