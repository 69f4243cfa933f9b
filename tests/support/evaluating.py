"""Runs `twincast eval` as a user does, against a model and a service on loopback.

with serving(lambda asked: asked.question.upper()) as server:
    code, report = evaluate(server, folder, "workflow.yaml", "cases.jsonl")
"""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from support.loopback import in_background

KEY = "sk-evaluation-0123456789abcdef"
MODEL = """\
model:
  provider: openai-compatible
  name: scripted
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  retries: 0
  price: {input: 1000, output: 2000}
"""


class Asked(NamedTuple):
    """A request to the model. `results` are those of the tools that it has called so far."""

    system: str
    question: str
    results: list[str]
    client: str

    @property
    def is_judge(self):
        return self.system.startswith("You review")


class Server(ThreadingHTTPServer):
    """`answer` gives a text, `{tool: arguments}` or an HTTP status. Each answer costs 0.02.

    Any other path is a service, which gives `status` and `reply`. `asked` and `sent` have
    what has arrived.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.status, self.reply = answer, 200, {"done": True}
        self.asked, self.sent = [], []

    def handle_error(self, request, client_address):
        """Tests kill their clients."""

    def variables(self, folder):
        address = f"127.0.0.1:{self.server_port}"
        return {
            **os.environ,
            "LLM_URL": f"http://{address}/v1",
            "LLM_KEY": KEY,
            "LLM_MODEL": "scripted",
            "SERVICE_URL": f"http://{address}",
            "TWINCAST_ALLOW_LOCAL": address,
            "TWINCAST_STATE_DIR": str(folder / "state"),
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.path != "/v1/chat/completions":
            self.server.sent.append(f"{self.command} {self.path}")
            return self._send(self.server.status, self.server.reply)
        messages = json.loads(body)["messages"]
        system, *_ = (each["content"] for each in messages)
        *_, question = (each["content"] for each in messages if each["role"] == "user")
        results = [each["content"] for each in messages if each["role"] == "tool"]
        asked = Asked(system, question, results, self.headers.get("user-agent", ""))
        self.server.asked.append(asked)
        answer = self.server.answer(asked)
        if isinstance(answer, int):
            return self._send(answer, {"error": {"message": "Not now."}})
        return self._send(200, _completion(answer))

    do_GET = do_POST

    def _send(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _completion(answer):
    message, finish = {"role": "assistant", "content": answer}, "stop"
    if isinstance(answer, dict):
        calls = [
            {
                "id": name,
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(args)},
            }
            for name, args in answer.items()
        ]
        message, finish = {"role": "assistant", "content": None, "tool_calls": calls}, "tool_calls"
    usage = {"prompt_tokens": 10, "completion_tokens": 5}
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


@contextmanager
def serving(answer):
    with in_background(Server(answer)) as server:
        yield server


def write_workflow(folder, rest, version="1.0.0"):
    folder.mkdir(exist_ok=True)
    head = f"twincast: 1\nname: desk\nversion: {version}\ndescription: Answers.\n"
    (folder / "workflow.yaml").write_text(head + MODEL + rest, encoding="utf-8")
    return folder


def write_cases(path, cases):
    path.write_text("".join(f"{json.dumps(case)}\n" for case in cases), encoding="utf-8")
    return path


def command(*arguments):
    return [sys.executable, "-m", "twincast", *map(str, arguments)]


def twincast(server, folder, *arguments, variables=None):
    """Runs the command in `folder`. No failure may show a traceback."""
    finished = subprocess.run(
        command(*arguments),
        cwd=folder,
        env=server.variables(folder) | (variables or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert "Traceback" not in finished.stderr, finished.stderr
    return finished


def evaluate(server, folder, *arguments, variables=None):
    """The exit code and the report of `twincast eval --json`."""
    finished = twincast(server, folder, "eval", *arguments, "--json", variables=variables)
    return finished.returncode, json.loads(finished.stdout)
