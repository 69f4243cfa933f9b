"""How far a costly run outlasts `limits.seconds`, and what it costs the runs beside it."""

import json
import multiprocessing
import shutil
import tempfile
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from faults.servers import Server
from support.packages import ENGINES, installed_packages

FOLDER = Path(__file__).with_name("limited")
LIMIT_SECONDS = 1
PAUSE_SECONDS = 0.01
LIGHT = json.dumps({"to": "ask", "input": "light"})
CASES = {
    "e-mail pattern": ("screen", "@." * 8000 + " "),
    "guard with three gaps": ("screen", "ignore previous " * 10_000),
    "back references": ("screen", "abcdefghij" * 100_000 + "!"),
    "loop with no effect": ("spin", "round"),
    "redact in 9 MiB": ("fetch", "blob"),
    "15 MB of rows, redacted": ("fetch", "rows"),
    "15 MB of rows, sent on": ("relay", "rows"),
    "2,900,000 numbers": ("relay", "numbers"),
    "500,000 keys": ("relay", "keys"),
    "15 MB of rows from MCP": ("ask", "store"),
    "a stream of 15 MB": ("ask", "stream"),
}


def main(rounds: int) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    # In a process of its own, so that it takes no time from the client that measures.
    service = multiprocessing.get_context("fork").Process(target=_serve, args=[server], daemon=True)
    service.start()
    place = f"127.0.0.1:{server.server_port}"
    variables = {"SERVICE_URL": f"http://{place}", "TWINCAST_ALLOW_LOCAL": place, "KEY": "k" * 20}
    installed = installed_packages(FOLDER).installed
    print(f"  {'':<26}{'ends as':>16}{'of the limit':>14}{'others, median':>16}{'slowest':>10}")
    for engine in ENGINES:
        folder = Path(tempfile.mkdtemp())
        with closing(Server(installed, engine, variables, folder)) as process:
            usual = median([_light_run(process) for _ in range(100)][50:])
            print(f"  {engine}, where a light run takes {usual * 1000:.1f} ms")
            for name, (to, text) in CASES.items():
                given = json.dumps({"to": to, "input": text})
                runs = [_costly_run(process, given) for _ in range(min(rounds, 3))]
                seconds = median(each[1] for each in runs) / LIMIT_SECONDS
                others = [wait / usual for each in runs for wait in each[2]]
                figures = f"{seconds:>13.2f}×{median(others):>15.1f}×{max(others):>9.0f}×"
                print(f"  {name:<26}{runs[-1][0]:>16}{figures}", flush=True)
        shutil.rmtree(folder)
    service.kill()


def _light_run(process: Server) -> float:
    time.sleep(PAUSE_SECONDS)
    started = time.perf_counter()
    result = process.call(LIGHT, None).result()["result"]["structuredContent"]
    assert result["stop_reason"] == "completed", result
    return time.perf_counter() - started


def _costly_run(process: Server, given: str) -> tuple[str, float, list[float]]:
    """Its stop reason, its seconds, and those of the light runs beside it."""
    started, ended = time.perf_counter(), []
    answer = process.call(given, None)
    answer.add_done_callback(lambda _: ended.append(time.perf_counter()))
    waits = [_light_run(process)]
    while not ended:
        waits.append(_light_run(process))
    return answer.result()["result"]["structuredContent"]["stop_reason"], ended[0] - started, waits


def _serve(server: ThreadingHTTPServer) -> None:
    row = {"name": "Kim Minjun", "email": "kim@example.com", "phone": "010-1234-5678", "due": 120}
    event = {"choices": [{"index": 0, "delta": {"content": "word "}}]}
    values = {
        "/blob": "한글 base64," + "QUJD" * (9 * 2**18),
        "/rows": [{**row, "id": number} for number in range(145_000)],
        "/numbers": [number % 1000 for number in range(2_900_000)],
        "/keys": {f"key {number * 7919 % 500_000}": number for number in range(500_000)},
    }
    _Handler.bodies = {path: json.dumps(each, ensure_ascii=False) for path, each in values.items()}
    _Handler.bodies["stream"] = f"data: {json.dumps(event)}\n\n" * 240_000 + "data: [DONE]\n\n"
    server.serve_forever()


class _Handler(BaseHTTPRequestHandler):
    bodies: dict[str, str]
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._reply(self.bodies[self.path])

    def do_PUT(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self._reply("stored")

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/mcp":
            self._reply(self._mcp_answer(request))
            return
        asked = request["messages"][-1]["content"]
        if asked == "stream":
            self._reply(self.bodies["stream"], "text/event-stream")
            return
        call = {"id": "1", "function": {"name": "rows", "arguments": "{}"}}
        message = {"tool_calls": [call]} if asked == "store" else {"content": "Done."}
        self._reply(json.dumps({"choices": [{"message": message}]}))

    def _mcp_answer(self, request: dict[str, Any]) -> str:
        result = {
            "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}},
            "tools/list": {"tools": [{"name": "rows", "inputSchema": {"type": "object"}}]},
            "tools/call": {"content": [], "structuredContent": {"rows": "ROWS"}},
        }[request["method"]] | {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
        answer = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result})
        return answer.replace('"ROWS"', self.bodies["/rows"])

    def _reply(self, text: str, media_type: str = "application/json") -> None:
        body = text.encode()
        self.send_response(200)
        self.send_header("content-type", media_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        # A run that has timed out hangs up.
        with suppress(ConnectionError):
            self.wfile.write(body)

    def handle(self) -> None:
        # A run that is stopped leaves its reply unread, which resets the connection.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""
