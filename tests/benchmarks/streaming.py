"""How soon a first delta reaches the caller, and the CPU for 10,000 of them, against the peers.

The server and the readers are on one machine, and so share the monotonic clock.
"""

import itertools
import json
import shutil
import subprocess
import threading
import time
from contextlib import ExitStack
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from support.packages import installed_packages

from .measuring import interleave, print_ratios
from .peers import NODE_PACKAGES, PYTHON_PEERS, SCRIPTS, npm_environment, python_environment

DELTAS = 10_000
WORDS = "Hello, and thanks for asking. Your order has shipped with 20% off, so it is here soon."
TEXTS = list(itertools.islice(itertools.cycle(f" {word}" for word in WORDS.split()), DELTAS))
TEXTS[0] = "Hello"
# By the question: the seconds between events.
PACES = {"at once": 0, "one by one": 0.0001}


class Reading(NamedTuple):
    first_ms: float
    cpu_ms: float


def _event(delta, finish=None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "instant"}
    return f"data: {json.dumps(chunk | {'choices': [choice]})}\n\n".encode()


EVENTS = [*(_event({"content": text}) for text in TEXTS), _event({}, "stop"), b"data: [DONE]\n\n"]


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        pace = PACES[body["messages"][-1]["content"]]
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        time.sleep(0.05)
        self.server.first_ns = time.monotonic_ns()
        self.wfile.write(EVENTS[0])
        time.sleep(0.05)
        for piece in EVENTS[1:] if pace else [b"".join(EVENTS[1:])]:
            self.wfile.write(piece)
            time.sleep(pace)

    def log_message(self, *_):
        pass


def _commands(installed):
    """By engine, each reader's command. The first is the peer."""
    python, node = SCRIPTS / "read_deltas.py", SCRIPTS / "read-deltas.mjs"
    pydantic_ai = python_environment(PYTHON_PEERS["pydantic-ai-slim"][1])
    return {
        "python": {
            "pydantic-ai-slim": [pydantic_ai, python, "pydantic_ai"],
            "twincast astream": [installed.python, python, "astream"],
            "twincast stream": [installed.python, python, "stream"],
        },
        "node": {
            "ai": [installed.node, npm_environment(*NODE_PACKAGES) / node.name, "ai"],
            "twincast stream": [installed.node, shutil.copy(node, installed.npm_prefix), "stream"],
        },
    }


def _read(server, reader, question) -> Reading:
    print(question, file=reader.stdin, flush=True)
    told = json.loads(reader.stdout.readline())
    assert told["text"] == "".join(TEXTS) and told["deltas"] > 0.99 * DELTAS, told["deltas"]
    return Reading((told["first_ns"] - server.first_ns) / 1e6, told["cpu_ms"])


def main(rounds: int) -> None:
    installed = installed_packages(Path(__file__).with_name("streamed")).installed
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server, ExitStack() as stack:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        url, key = f"http://127.0.0.1:{server.server_port}", "sk-" + "7Qx" * 16
        environment = installed.environment({"LLM_URL": url, "LLM_KEY": key})
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        for engine, commands in _commands(installed).items():
            readers = {
                name: stack.enter_context(
                    subprocess.Popen(command, env=environment, text=True, **pipes)
                )
                for name, command in commands.items()
            }
            for question in PACES:
                print(f"{engine}, {DELTAS:,} deltas {question}", flush=True)
                turns = {
                    name: partial(_read, server, each, question) for name, each in readers.items()
                }
                print_ratios(interleave(turns, rounds), floor=next(iter(readers)))
