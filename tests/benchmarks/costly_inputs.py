"""What the costly caller of `gateway_fairness` sends, and the services behind its workflows."""

import gzip
import json
import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx2
from support.gateway import PATIENCE, Caller, Session, call_request, messages_in

FOLDER = Path(__file__).with_name("costly")
WORKFLOWS = ("pattern", "guard", "redact", "repeat", "rows", "fetch", "budget")
SESSIONS = 10_000
MIB = 2**20

Case = Callable[[Callable[[str], Caller]], str]


def calling(workflow: str, input: Callable[[], object]) -> Case:
    @cache
    def request() -> tuple[dict[str, str], bytes]:
        headers, message = call_request({"input": input()})
        return headers, json.dumps(message, separators=(",", ":")).encode()

    def send(at: Callable[[str], Caller]) -> str:
        caller, (headers, body) = at(workflow), request()
        headers = {**headers, "authorization": f"Bearer {caller.token}"}
        response = caller.http.post(caller.url, headers=headers, content=body)
        if response.status_code != 200:
            return f"HTTP {response.status_code}"
        result = list(messages_in(response.text.split("\n")))[-1]["result"]["structuredContent"]
        if result.get("stop_reason", "") is None:
            result = caller.finish(result["run_id"])
        return str(result["error"]["code"] if result["error"] else result["stop_reason"])

    return send


def open_sessions(at: Callable[[str], Caller]) -> str:
    caller = at("pattern")
    statuses = {Session(caller).opened.status_code for _ in range(SESSIONS)}
    return f"HTTP {', '.join(map(str, statuses))}"


CASES: dict[str, Case] = {
    "e-mail pattern": calling("pattern", lambda: {"email": "@." * 8000 + " "}),
    "guard with three gaps": calling("guard", lambda: "ignore previous " * 10_000),
    "redact in 9 MiB": calling("redact", lambda: "blob"),
    "repeat 60,000 times": calling("repeat", lambda: "x"),
    "15 MB of rows, redacted": calling("rows", lambda: "rows"),
    "gzip of 15 MiB of {}": calling("fetch", lambda: "empties"),
    "eight sub-workflows": calling("budget", lambda: "x"),
    "10,000 sessions": open_sessions,
    "15 MB as the answer": calling("fetch", lambda: "rows"),
    "8 MB of {} as the input": calling("pattern", lambda: [{}] * 2_700_000),
}


def keep_sending(name: str, url: str, token: str, seconds: float) -> str:
    """Sends a case until the time is up, and says how it was answered. Any other name waits."""
    if name not in CASES:
        time.sleep(seconds)
        return ""
    outcomes: Counter[str] = Counter()
    started = time.monotonic()
    with httpx2.Client(timeout=PATIENCE, trust_env=False) as http:
        while time.monotonic() < started + seconds:
            outcomes[CASES[name](lambda path: Caller(http, f"{url}/w/{path}/mcp", token))] += 1
    each = (time.monotonic() - started) / outcomes.total()
    return f"{', '.join(outcomes)}: {outcomes.total()} in {each:.2f} s each"


def start_services() -> dict[str, str]:
    """Serves until the process ends. Returns the workflows' variables."""
    row = {"name": "Kim Minjun", "email": "kim@example.com", "phone": "010-1234-5678", "due": 120}
    _Handler.bodies = {
        "/blob": json.dumps("한글 base64," + "QUJD" * (9 * MIB // 4), ensure_ascii=False).encode(),
        "/rows": json.dumps([{**row, "id": number} for number in range(145_000)]).encode(),
        "/empties": gzip.compress(b"[" + b"{}," * (5 * MIB) + b"{}]"),
    }
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    place = f"127.0.0.1:{server.server_port}"
    return {"SERVICE_URL": f"http://{place}", "TWINCAST_ALLOW_LOCAL": place}


class _Handler(BaseHTTPRequestHandler):
    bodies: dict[str, bytes]
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._reply(self.bodies[self.path], "gzip" if self.path == "/empties" else "identity")

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        usage = {"prompt_tokens": 100, "completion_tokens": 50}
        reply = {"choices": [{"message": {"content": "Done."}}], "usage": usage}
        self._reply(json.dumps(reply).encode(), "identity")

    def _reply(self, body: bytes, coding: str) -> None:
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-encoding", coding)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""
