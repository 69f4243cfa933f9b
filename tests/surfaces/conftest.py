"""Two installed workflows, a model that repeats its input, and processes to converse with."""

import dataclasses
import json
import queue
import select
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support.loopback import in_background
from support.packages import ENGINES, installed_packages

WORKFLOWS = Path(__file__).with_name("workflows")
PATIENCE = 30


class EchoHandler(BaseHTTPRequestHandler):
    """Answers with the user's text. Text that begins with `hold` waits for `release`."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        text = body["messages"][-1]["content"]
        self.server.requests.append((self.headers, body))
        self.server.arrived.put(text)
        while text.startswith("hold") and not self.server.release.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                self.server.dropped.put(text)
                return
        message = {"role": "assistant", "content": self.server.answer or text}
        reply = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        with suppress(OSError):
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    def log_message(self, *_):
        pass


class EchoModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), EchoHandler)
        self.requests = []
        self.arrived = queue.Queue()
        self.dropped = queue.Queue()
        self.release = threading.Event()
        self.answer = None
        self.variables = {
            "LLM_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "LLM_MODEL": "small",
            "LLM_KEY": "key-for-the-tests",
            "TEAM": "blue",
        }

    def next_arrival(self):
        return self.arrived.get(timeout=PATIENCE)

    def next_dropped(self):
        return self.dropped.get(timeout=PATIENCE)


class Conversation:
    """A running process that reads and writes JSON lines."""

    def __init__(self, process):
        self.process = process
        self.lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self.lines.put(line)
        self.lines.put(b"null")

    def send(self, *values):
        for value in values:
            self.process.stdin.write(json.dumps(value).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        """None at the end of the output. A line that is not JSON fails the test."""
        return json.loads(self.lines.get(timeout=PATIENCE))

    def ask(self, message):
        self.send(message)
        return self.receive()

    def wait(self):
        return self.process.wait(PATIENCE), self.process.stderr.read()


@dataclasses.dataclass
class Command:
    argv: list
    environment: dict
    folder: Path
    started: list

    def run(self, *arguments, stdin=b"", env=None, **streams):
        """A variable that is None in `env` is unset."""
        merged = {**self.environment, **(env or {})}
        return subprocess.run(
            [*self.argv, *arguments],
            input=stdin,
            env={name: value for name, value in merged.items() if value is not None},
            cwd=self.folder,
            timeout=PATIENCE,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
        )

    def start(self, *arguments, env=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {**self.environment, **(env or {})}
        process = subprocess.Popen(
            [*self.argv, *arguments], env=environment, cwd=self.folder, **pipes
        )
        self.started.append(process)
        return Conversation(process)


@pytest.fixture
def model():
    with in_background(EchoModel()) as server:
        yield server
        server.release.set()


@pytest.fixture
def command_of(model, tmp_path):
    started = []

    def make(workflow, engine):
        installed = installed_packages(WORKFLOWS / f"{workflow}.yaml").installed
        environment = installed.environment(model.variables)
        return Command(installed.command(engine), environment, tmp_path, started)

    yield make
    for process in started:
        process.kill()
        process.wait()
        process.stdin.close()
        process.stderr.close()


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def echo(command_of, engine):
    return command_of("echo", engine)


@pytest.fixture
def ledger(command_of, engine):
    return command_of("ledger", engine)


@pytest.fixture
def on_both(command_of):
    """Runs the echo package on both engines, and insists on the same bytes and exit code."""

    def run(*arguments, **options):
        python, node = (command_of("echo", name).run(*arguments, **options) for name in ENGINES)
        assert python.stderr.decode() == node.stderr.decode()
        assert python.stdout.decode() == node.stdout.decode()
        assert python.returncode == node.returncode
        return python

    return run
