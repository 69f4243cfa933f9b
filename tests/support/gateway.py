"""Real gateway processes, the operator's commands, and a caller who speaks MCP by hand.

site = Site(tmp_path, {"workflows": {"bank": {"env": variables}}})
site.deploy(frozen)
with site.serving("--wait", "5") as replica:
    alice = replica.caller(site.token("alice", "bank"), "bank")
    assert alice.call(input="Hi")["stop_reason"] == "completed"
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
from typer.testing import CliRunner

from twincast_gateway.cli import app
from twincast_gateway.store import releases
from twincast_gateway.store.database import Database
from twincast_gateway.store.history import Origin

PATIENCE = 120
MODERN = "2026-07-28"


def eventually(condition, patience=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
    return value


def has_ended(pid):
    """On POSIX only. An orphan that nobody has reaped counts too."""
    try:
        os.kill(pid, 0)
        return sys.platform == "linux" and ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return True


def call_request(arguments, *, elicits=False, meta=None, **params):
    """The headers and the body of a 2026-07-28 call."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": MODERN,
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}} if elicits else {},
        **(meta or {}),
    }
    headers = {
        "accept": "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": MODERN,
        "mcp-method": "tools/call",
        "mcp-name": "run_workflow",
    }
    params = {"name": "run_workflow", "arguments": arguments, "_meta": meta, **params}
    return headers, {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def messages_in(lines):
    """The JSON-RPC messages of a response, whether it is JSON or an event stream."""
    for line in lines:
        if line.startswith(("{", "data: {")):
            yield json.loads(line.removeprefix("data: "))


def text_events(messages):
    """The `text_delta` and `text_reset` events that progress notifications carry."""
    for message in messages:
        if event := message.get("params", {}).get("_meta", {}).get("twincast/event"):
            yield event


def text_after(events):
    """What a reader has on screen after these events."""
    text = ""
    for event in events:
        if event["type"] in ("text_delta", "text_reset"):
            text = text + event["text"] if event["type"] == "text_delta" else ""
    return text


def read_until(events, text, seen):
    """Moves events to the list `seen` until they add up to `text`."""
    for event in events:
        seen.append(event)
        if text_after(seen) == text:
            return
    raise AssertionError(f"The text came to {text_after(seen)!r}, and never to {text!r}.")


class Site:
    """A database and a configuration file, which any number of processes may share."""

    def __init__(self, folder, settings=None, db=None):
        self.folder = Path(folder)
        self.db = db or str(self.folder / "gateway.db")
        self.config = self.folder / "gateway.yaml"
        self.configure(settings or {})

    def configure(self, settings):
        """A running process follows within a second: see `Process.reconfigured`."""
        self.settings = settings
        draft = self.config.with_suffix(".draft")
        draft.write_text(json.dumps({"twincast-gateway": 1, **settings}), encoding="utf-8")
        draft.replace(self.config)

    def command(self, *words):
        return CliRunner().invoke(app, [*map(str, words), "--db", self.db], catch_exceptions=False)

    def report(self, *words):
        finished = self.command(*words, "--json")
        assert finished.exit_code == 0, finished.output
        return json.loads(finished.stdout)

    def token(self, caller, *workflows):
        grants = [f"--workflow={name}" for name in workflows]
        return self.report("token", "create", caller, *grants)["token"]

    def deploy(self, frozen):
        """As the command does, without the cost of building packages."""
        self.query(releases.deploy, frozen, Origin("tests"))

    def query(self, work, *arguments):
        with closing(Database(self.db)) as database:
            return database.call_blocking(work, *arguments)

    def serving(self, *options, env=None):
        return self._process("serving", ["serve", "--http", "127.0.0.1:0", *options], env)

    def working(self, *options, env=None):
        return self._process("working", ["worker", *options], env)

    @contextmanager
    def _process(self, ready, words, env):
        program = shutil.which("twincast-gateway", path=os.path.dirname(sys.executable))
        descriptor, log = tempfile.mkstemp(".log", dir=self.folder)
        with subprocess.Popen(
            [program, *words, "--db", self.db, "--config", self.config],
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=descriptor,
            stderr=descriptor,
        ) as child:
            os.close(descriptor)
            process = Process(self, child, Path(log))
            try:
                eventually(lambda: child.poll() is not None or ready in process.output())
                assert child.poll() is None, process.output()
                yield process
                process.stop()
                assert not [line for line in process.log() if "exception" in line], process.output()
            finally:
                child.kill()
                process.http.close()


class Process:
    def __init__(self, site, child, log):
        self.child = child
        self.http = httpx2.Client(timeout=PATIENCE, trust_env=False)
        self._site = site
        self._log = log

    @property
    def url(self):
        return eventually(lambda: self.log("serving"))[0]["url"]

    def output(self):
        return self._log.read_text(encoding="utf-8")

    def log(self, event=None):
        lines = [json.loads(line) for line in self.output().split("\n")[:-1]]
        return [line for line in lines if event in (None, line["event"])]

    def runners(self):
        """The process ids of the runners that have started and have not died."""
        dead = {line["pid"] for line in self.log("runner_died")}
        return [line["pid"] for line in self.log("runner_started") if line["pid"] not in dead]

    def reconfigured(self, settings):
        before = len(self.log("settings_reloaded"))
        self._site.configure(settings)
        eventually(lambda: len(self.log("settings_reloaded")) > before)

    def caller(self, token, path):
        """`path` is NAME or NAME/VERSION."""
        return Caller(self.http, f"{self.url}/w/{path}/mcp", token)

    def stop(self):
        if self.child.poll() is None:
            self.child.terminate()
            assert self.child.wait(PATIENCE) == 0, self.output()
            assert self._has_no_runner()

    def kill(self):
        self.child.kill()
        self.child.wait()
        eventually(self._has_no_runner)

    def _has_no_runner(self):
        return sys.platform == "win32" or all(map(has_ended, self.runners()))


class Caller:
    def __init__(self, http, url, token):
        self.url = url
        self.token = token
        self.http = http

    def post(self, arguments, headers=None, **params):
        with self.stream(arguments, headers, **params) as response:
            response.read()
        return response

    def stream(self, arguments, headers=None, **params):
        usual, body = call_request(arguments, **params)
        if self.token is not None:
            usual["authorization"] = f"Bearer {self.token}"
        return self.http.stream("POST", self.url, headers=usual | (headers or {}), json=body)

    def reply(self, arguments, **params):
        response = self.post(arguments, **params)
        assert response.status_code == 200, response.text
        return list(messages_in(response.text.split("\n")))[-1]["result"]

    @contextmanager
    def watching(self, **arguments):
        """The messages of a call that asks for progress, as they arrive."""
        with self.stream(arguments, meta={"progressToken": 1}) as response:
            yield messages_in(response.iter_lines())

    def call(self, **arguments):
        return self.reply(arguments)["structuredContent"]

    def finish(self, run_id, patience=PATIENCE):
        return eventually(
            lambda: (got := self.call(run_id=run_id))["stop_reason"] and got, patience
        )

    def start_and_hang_up(self, **arguments):
        """The run's id, from the first progress notification."""
        with self.stream(arguments, meta={"progressToken": 1}) as response:
            first = next(messages_in(response.iter_lines()))
        return first["params"]["message"].removeprefix("run_id ")

    def question(self, **arguments):
        """The ticket and the words of the question at which the run pauses."""
        reply = self.reply(arguments, elicits=True)
        return reply["requestState"], reply["inputRequests"]["approval"]["params"]["message"]

    def answer(self, ticket, action):
        responses = {"approval": {"action": action}}
        return self.reply({}, elicits=True, requestState=ticket, inputResponses=responses)


class Session:
    """A caller's client that opens with `initialize`. `opened` is the response to that."""

    def __init__(self, caller, name="test"):
        self._caller = caller
        self._headers = {
            "authorization": f"Bearer {caller.token}",
            "accept": "application/json, text/event-stream",
        }
        client = {"name": name, "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        self.opened = self._post("initialize", hello, id=1)
        if self.opened.status_code == 200:
            self._headers["mcp-session-id"] = self.opened.headers["mcp-session-id"]
            self._post("notifications/initialized", {})

    def ping(self):
        return self._post("ping", {}, id=2).status_code

    def calling(self, **arguments):
        return self._stream("tools/call", {"name": "run_workflow", "arguments": arguments}, id=3)

    def _post(self, method, params, **more):
        with self._stream(method, params, **more) as response:
            response.read()
        return response

    def _stream(self, method, params, **more):
        body = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        return self._caller.http.stream("POST", self._caller.url, headers=self._headers, json=body)
