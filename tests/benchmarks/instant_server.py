"""The model and the orders API of the two_lookups workflow, answering at once on loopback."""

import json
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

QUESTION = "Where are my orders A-1001 and A-1002?"
# xgen-harness takes an answer of under 200 characters for an introduction, and asks again.
CLOSING = " We will write to you again as soon as there is news of either order." * 3
ANSWER = "A-1001 is shipped and A-1002 is packing." + CLOSING
STATUSES = {"A-1001": "shipped", "A-1002": "packing"}
TOKEN = "benchmark-token"
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}

# A long result reaches the model cut short, and is then no longer JSON.
_ORDER = re.compile(r'"id": ?"([^"]+)", ?"status": ?"([^"]+)"')


class Request(NamedTuple):
    method: str
    path: str
    authorization: str | None
    body: Any


class InstantServer(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests: list[Request] = []
        self.more_members: dict[str, Any] = {}

    def take_requests(self) -> list[Request]:
        """What has arrived since the last call."""
        taken, self.requests = self.requests, []
        return taken

    def variables(self) -> dict[str, str]:
        address = f"127.0.0.1:{self.server_port}"
        return {
            "LLM_URL": f"http://{address}/v1",
            "ORDERS_URL": f"http://{address}",
            "ORDERS_TOKEN": TOKEN,
            "TWINCAST_ALLOW_LOCAL": address,
        }


@contextmanager
def instant_server() -> Iterator[InstantServer]:
    with InstantServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def check_requests(requests: list[Request], runs: int) -> None:
    """Nobody wins by doing less, or loses by doing more."""
    counts = Counter(request.path for request in requests)
    expected = {"/v1/chat/completions": 3 * runs} | {f"/orders/{id}": runs for id in STATUSES}
    assert counts == expected, f"{runs} runs made the requests {counts}"
    tokens = {request.authorization for request in requests if request.method == "GET"}
    assert tokens == {f"Bearer {TOKEN}"}, f"the tool was called with {tokens}"


class _Handler(BaseHTTPRequestHandler):
    server: InstantServer
    protocol_version = "HTTP/1.1"
    # Otherwise each body waits 40 ms for the client to acknowledge the headers.
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        order = self.path.removeprefix("/orders/")
        self._reply(
            None, _json({"id": order, "status": STATUSES[order]} | self.server.more_members)
        )

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message, reason = next_turn(body["messages"])
        reply = {"id": "reply", "object": "chat.completion", "created": 1, "model": "instant"}
        choice = {"index": 0, "message": message, "finish_reason": reason}
        if body.get("stream"):
            self._reply(body, _events(message, reason), "text/event-stream")
        else:
            self._reply(body, _json(reply | {"choices": [choice], "usage": USAGE}))

    def _reply(self, received: object, text: str, media_type: str = "application/json") -> None:
        request = Request(self.command, self.path, self.headers["Authorization"], received)
        self.server.requests.append(request)
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def _json(value: object) -> str:
    """Canonical, so that a floor that passes the text on sends what an engine would."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def _events(message: dict[str, Any], reason: str) -> str:
    """The reply as a stream, for xgen-harness."""
    calls = [{"index": 0, **call} for call in message.get("tool_calls", [])]
    # It takes no arguments from the chunk that opens a call.
    openings = [call | {"function": call["function"] | {"arguments": ""}} for call in calls]
    chunks = [
        {"choices": [{"index": 0, "delta": {"tool_calls": openings}}]},
        {"choices": [{"index": 0, "delta": message | {"tool_calls": calls}}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]},
        {"choices": [], "usage": USAGE},
    ]
    return "".join(f"data: {data}\n\n" for data in [*map(_json, chunks), "[DONE]"])


def next_turn(messages: list[dict[str, Any]]) -> tuple[dict[str, Any], str]:
    """Ask for one order a turn, then answer from the results that the client sent back."""
    results = "".join(message["content"][:200] for message in messages if message["role"] == "tool")
    found = _ORDER.findall(results)
    if len(found) == len(STATUSES):
        text = " and ".join(f"{order} is {status}" for order, status in found) + "."
        return {"role": "assistant", "content": text + CLOSING}, "stop"
    function = {"name": "get_order", "arguments": _json({"id": list(STATUSES)[len(found)]})}
    call = {"id": f"call_{len(found)}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
