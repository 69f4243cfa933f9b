"""A package that misbehaves is a named failure. Small scripts stand in for such packages."""

import asyncio
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from twincast.verify.install import Installed
from twincast.verify.lane import run_lane
from twincast.verify.routes.command import CommandRoute
from twincast.verify.routes.mcp import McpRoute
from twincast.verify.routes.route import Case
from twincast.verify.scenario import Scenario

COMPLETED = """print('{"stop_reason": "completed"}', flush=True)"""


@dataclass(frozen=True)
class Impostor(Installed):
    script: str

    def command(self, engine):
        return [sys.executable, "-c", f"import base64, os, sys, time\n{self.script}"]


@pytest.fixture
def problems_of(desk, tmp_path):
    (tmp_path / "work").mkdir()

    def run(script, route=CommandRoute, inputs=("Hi",), alone=False, patience=60):
        impostor = Impostor(tmp_path, desk.spec["package"], Path(sys.executable), script)
        cases = [Case(text, 0, Scenario(input=text), alone) for text in inputs]
        lane = run_lane(desk.spec, route(desk.spec, impostor, "node"), cases, patience)
        return [outcome.problems for outcome in asyncio.run(lane).values()]

    return run


@pytest.mark.parametrize("route", [CommandRoute, McpRoute])
def test_a_crash_is_reported_with_its_stderr(problems_of, route):
    [[problem]] = problems_of("sys.exit('cannot find module')", route)

    assert (problem.kind, problem.stderr) == ("route", "cannot find module")


@pytest.mark.parametrize("route", [CommandRoute, McpRoute])
def test_a_hang_is_stopped_and_named(problems_of, route):
    [[problem]] = problems_of("sys.stdin.read()", route, patience=0.2)

    assert problem.message == "The route hung, and was stopped."


def test_the_scenarios_after_a_crash_get_a_new_process(problems_of):
    script = f"for line in sys.stdin:\n  if 'fatal' in line: sys.exit(9)\n  {COMPLETED}"

    first, [second], third = problems_of(script, inputs=["one", "fatal", "three"])

    assert first == third == []
    assert second.message == "`batch` exited with 9 and gave no result."


def test_a_route_that_always_breaks_is_given_up(problems_of):
    *_, [last] = problems_of("sys.exit(1)", inputs="abcd")

    assert last.message == "Not run: the route broke 3 times in a row."


def test_a_wrong_exit_code_fails(problems_of):
    [[problem]] = problems_of(f"{COMPLETED}; sys.exit(1)", alone=True)

    assert problem.message == "`run` exited with 1, but completed means 0."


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
