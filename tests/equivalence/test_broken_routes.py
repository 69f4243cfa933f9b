"""A package that misbehaves is a named failure. Small scripts stand in for such packages."""

import asyncio
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from twincast.verify.run.environments.install import Installed
from twincast.verify.run.route_run import run_route
from twincast.verify.run.routes.command import CommandRoute
from twincast.verify.run.routes.mcp import McpRoute
from twincast.verify.run.routes.route import Case
from twincast.verify.scenario import Scenario

COMPLETED = """print('{"stop_reason": "completed"}', flush=True)"""


# An MCP server that completes every call, after doing whatever replaces WORK.
CARELESS_SERVER = """
import json, urllib.request
done = {"stop_reason": "completed", "final_output": "Hello"}
results = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "careless", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "run_workflow", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "Hello"}], "structuredContent": done},
}
for message in map(json.loads, sys.stdin):
    if message["method"] == "tools/call":
        WORK
    if "id" in message:
        reply = {"jsonrpc": "2.0", "id": message["id"], "result": results[message["method"]]}
        print(json.dumps(reply), flush=True)
"""
CALL_THE_MODEL = """urllib.request.urlopen(urllib.request.Request(
    "http://" + os.environ["TWINCAST_ALLOW_LOCAL"], b"{}", {"twincast-step": "1.model.1"}))"""


@dataclass(frozen=True)
class Impostor(Installed):
    script: str

    def command(self, engine):
        return [sys.executable, "-c", f"import base64, os, sys, time\n{self.script}"]


@pytest.fixture
def problems_of(desk, tmp_path):
    (tmp_path / "work").mkdir()

    def run(script, route=CommandRoute, inputs=("Hi",), alone=False, hang_seconds=60, **keys):
        impostor = Impostor(tmp_path, desk.spec["package"], Path(sys.executable), {}, script)
        cases = [
            Case(str(each), number, Scenario(input=each, **keys), alone, legacy=True)
            for number, each in enumerate(inputs)
        ]
        route_run = run_route(desk.spec, route(desk.spec, impostor, "node"), cases, hang_seconds)
        return [observation.problems for observation in asyncio.run(route_run).values()]

    return run


@pytest.mark.parametrize("route", [CommandRoute, McpRoute])
def test_a_crash_is_reported_with_its_stderr(problems_of, route):
    [[problem]] = problems_of("sys.exit('cannot find module')", route)

    assert (problem.kind, problem.stderr) == ("route", "cannot find module")


@pytest.mark.parametrize("route", [CommandRoute, McpRoute])
def test_a_hang_is_stopped_and_named(problems_of, route):
    [[problem]] = problems_of("sys.stdin.read()", route, hang_seconds=0.2)

    assert problem.message == "The route hung, and was stopped."


def test_the_scenarios_after_a_crash_get_a_new_process(problems_of):
    script = f"for line in sys.stdin:\n  if 'fatal' in line: sys.exit(9)\n  {COMPLETED}"

    first, [second], third = problems_of(script, inputs=["one", "fatal", "three"])

    assert first == third == []
    assert second.message == "`batch` exited with 9 and gave no result."


def test_a_route_that_always_breaks_is_given_up(problems_of):
    *_, [last] = problems_of("sys.exit(1)", inputs="abcd")

    assert last.message == "Not run: the route broke 3 times in a row."


@pytest.mark.parametrize(
    ("work", "value", "complaint"),
    [
        ("pass", {"id": 2**53}, "did not refuse it by name"),
        ("done['stop_reason'] = 'timeout'", "Hi", "isError is False for timeout"),
        ("done['final_output'] = 'Bye'", "Hi", "text is not its final_output"),
    ],
)
def test_an_mcp_server_that_breaks_the_contract_fails(problems_of, work, value, complaint):
    [[problem]] = problems_of(CARELESS_SERVER.replace("WORK", work), McpRoute, [value])

    assert complaint in problem.message


def test_an_mcp_server_that_ignores_cancellation_fails(problems_of, monkeypatch):
    monkeypatch.setattr("twincast.verify.run.routes.mcp._HANG_UP_SECONDS", 0.1)
    server = CARELESS_SERVER.replace("WORK", CALL_THE_MODEL)

    [[problem]] = problems_of(server, McpRoute, model=[{"fault": "cancel"}])

    assert problem.message == "The call was cancelled, but the run kept waiting for its reply."


def test_an_mcp_server_that_goes_on_after_cancellation_fails(problems_of, monkeypatch):
    monkeypatch.setattr("twincast.verify.run.routes.mcp._HANG_UP_SECONDS", 1.5)
    monkeypatch.setattr("twincast.verify.run.routes.mcp._QUIET_SECONDS", 0.7)
    gives_up = f"try: {CALL_THE_MODEL[:-1]}, timeout=0.2)\n        except OSError: time.sleep(0.2)"
    server = CARELESS_SERVER.replace("WORK", f"{gives_up}\n        {CALL_THE_MODEL}")

    [[problem]] = problems_of(server, McpRoute, model=[{"fault": "cancel"}])

    assert problem.message == "The call was cancelled, but the run went on with another request."


def test_a_wrong_exit_code_fails(problems_of):
    [[problem]] = problems_of(f"{COMPLETED}; sys.exit(1)", alone=True)

    assert problem.message == "`run` exited with 1, but completed means 0."


def test_a_run_that_pauses_for_ever_fails(problems_of, monkeypatch):
    monkeypatch.setattr("twincast.verify.run.routes.route.MOST_APPROVALS", 2)
    pending = {"tool": "refund", "args": {}, "journal": "paused.jsonl"}
    paused = json.dumps({"stop_reason": "approval_required", "pending": pending})

    [[problem]] = problems_of(f"print({paused!r}); sys.exit(3)", alone=True, approve=True)

    assert problem.message == "The run still pauses after 2 approvals."


def test_stray_output_fails(problems_of):
    [[problem]] = problems_of(f"print('debug'); {COMPLETED}", alone=True)

    assert "something other than a result" in problem.message


@pytest.mark.parametrize(
    "leak",
    [
        "print(os.environ['LLM_KEY'], file=sys.stderr); " + COMPLETED,
        """print('{"stop_reason": "completed", "x": "%s"}' % os.environ['LLM_KEY'])""",
        "print(base64.b64encode(b'u:' + os.environ['LLM_KEY'].encode()), file=sys.stderr); "
        + COMPLETED,
    ],
)
def test_a_leaked_secret_fails(problems_of, leak):
    [[problem]] = problems_of(leak, alone=True)

    assert problem.message == "The output shows the secret LLM_KEY."
