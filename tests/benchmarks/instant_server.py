"""The model and the orders API of the two_lookups workflow, answering at once on loopback."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

QUESTION = "Where are my orders A-1001 and A-1002?"
ANSWER = "A-1001 is shipped and A-1002 is packing."
STATUSES = {"A-1001": "shipped", "A-1002": "packing"}


class Request(NamedTuple):
    method: str
    path: str
    authorization: str | None
    body: Any


class InstantServer(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests: list[Request] = []

    def take_requests(self) -> list[Request]:
        """What has arrived since the last call."""
        taken, self.requests = self.requests, []
        return taken

    def variables(self) -> dict[str, str]:
        address = f"127.0.0.1:{self.server_port}"
        return {
            "LLM_URL": f"http://{address}/v1",
            "ORDERS_URL": f"http://{address}",
            "ORDERS_TOKEN": "benchmark-token",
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


class _Handler(BaseHTTPRequestHandler):
    server: InstantServer
    protocol_version = "HTTP/1.1"
    # Otherwise each body waits 40 ms for the client to acknowledge the headers.
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        order = self.path.removeprefix("/orders/")
        self._reply(None, {"id": order, "status": STATUSES[order]})

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        self._reply(body, {"choices": [_next_turn(body["messages"])], "usage": usage})

    def _reply(self, received: object, value: object) -> None:
        request = Request(self.command, self.path, self.headers["Authorization"], received)
        self.server.requests.append(request)
        # Canonical, so that a floor that passes the text on sends what an engine would.
        body = json.dumps(value, separators=(",", ":"), sort_keys=True).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def _next_turn(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """Ask for one order a turn, then answer from the results that the client sent back."""
    found = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    if len(found) == len(STATUSES):
        text = " and ".join(f"{order['id']} is {order['status']}" for order in found) + "."
        return {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    arguments = json.dumps({"id": list(STATUSES)[len(found)]}, separators=(",", ":"))
    function = {"name": "get_order", "arguments": arguments}
    call = {"id": f"call_{len(found)}", "type": "function", "function": function}
    message = {"role": "assistant", "content": None, "tool_calls": [call]}
    return {"message": message, "finish_reason": "tool_calls"}
