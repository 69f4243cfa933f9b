"""Published MCP servers, locked by `twincast lock` and then called by both installed packages."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from urllib.parse import quote

import pytest
from support.packages import ENGINES, installed_packages

from services import downloads
from services.servers import HOST, accepts_connections, free_port, serving
from twincast.verify.run.runner import verify_installed
from twincast.verify.scenario import Scenario

WORKFLOW = """
twincast: 1
name: real-servers
version: 1.0.0
model: {provider: openai-compatible, name: scripted, base_url: "${LLM_URL}"}
prompt: Use the tools.
tools:
  clock:
    mcp:
      command: ["${TIME_SERVER}", --local-timezone, UTC]
  child:
    mcp:
      command: [node, "${EVERYTHING}", stdio]
      env: {DECLARED: for the child}
      prefix: child_
  remote:
    mcp:
      url: ${EVERYTHING_URL}/mcp
      prefix: remote_
"""
# The server has no setting for its address, and one of its tools shows its whole environment.
ON_LOOPBACK = """
import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function (port, ready) {
  return listen.call(this, port, "127.0.0.1", ready);
};
"""
# A conversion names today's date, so it is made in a zone where the day is far from its end.
MIDDAY_ZONE = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


def calling(*calls, sees, status="ok"):
    """A scenario in which the model makes these calls in one turn, and is then shown `sees`."""
    return {
        "input": "Go.",
        "model": [{"call": list(calls)}, {"say": "Done."}],
        "expect": {
            "stop_reason": "completed",
            "tools_used": [{"name": name, "status": status} for call in calls for name in call],
            "requests": {f"{len(calls) + 2}.model.2": {"contains": sees}},
        },
    }


def calling_everything(prefix):
    return calling(
        {f"{prefix}echo": {"message": "안녕 🙂"}},
        {f"{prefix}get-sum": {"a": 40, "b": 2.5}},
        {f"{prefix}get-structured-content": {"location": "Chicago"}},
        {f"{prefix}get-tiny-image": {}},
        sees=["Echo: 안녕 🙂", "42.5", "humidity"],
    )


CONVERSION = {"source_timezone": MIDDAY_ZONE, "time": "12:00", "target_timezone": "Asia/Seoul"}
SCENARIOS = {
    "time": calling({"convert_time": CONVERSION}, sees=":00:00+09:00"),
    "time-refuses": calling(
        {"get_current_time": {"timezone": "Nowhere/Town"}}, sees="Invalid timezone", status="error"
    ),
    "everything-over-stdio": calling_everything("child_"),
    "everything-over-http": calling_everything("remote_"),
}


# Each tool of the server, with its arguments and a part of what the model must be shown. The data
# to compress is given, since the default is a URL.
EVERY_TOOL = {
    "echo": ({"message": "안녕 🙂"}, "Echo: 안녕 🙂"),
    "get-annotated-message": ({"messageType": "error", "includeImage": True}, "image/png, 4033 b"),
    "get-env": ({}, "PATH"),
    "get-resource-links": ({"count": 2}, ": demo://resource/dynamic/text/2 (Resource 2"),
    "get-resource-reference": ({"resourceType": "Blob"}, "dynamic/blob/1 is left out: text/plain"),
    "get-structured-content": ({"location": "Chicago"}, '"humidity":82'),
    "get-sum": ({"a": 40, "b": 2.5}, "42.5"),
    "get-tiny-image": ({}, "requested:\n(A file is left out: image/png, 4033 bytes.)\nThe image"),
    "gzip-file-as-resource": ({"name": "a.gz", "data": "data:,a"}, "demo://resource/session/a.gz"),
    "simulate-research-query": ({"topic": "tides"}, "# Research Report: tides"),
    "toggle-simulated-logging": ({}, "Started simulated"),
    "toggle-subscriber-updates": ({}, "Started simulated"),
    "trigger-long-running-operation": ({"duration": 0.1, "steps": 2}, "operation completed"),
}


@pytest.fixture(scope="module")
def variables():
    modules = downloads.server_everything() / "node_modules"
    script = modules / "@modelcontextprotocol" / "server-everything" / "dist" / "index.js"
    preload = f"data:text/javascript,{quote(ON_LOOPBACK)}"
    port = free_port()
    with serving(
        "server-everything",
        [
            "node",
            "--import",
            preload,
            script,
            "streamableHttp",
        ],
        ready=lambda: accepts_connections(port),
        env={"PORT": str(port)},
    ):
        yield {
            "TIME_SERVER": shutil.which("mcp-server-time", path=sysconfig.get_path("scripts")),
            "EVERYTHING": str(script),
            "EVERYTHING_URL": f"http://{HOST}:{port}",
        }


@pytest.fixture(scope="module")
def packages(variables, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real-servers")
    (folder / "workflow.yaml").write_text(WORKFLOW, encoding="utf-8")
    command = [sys.executable, "-m", "twincast", "lock", folder]
    subprocess.run(command, env={**os.environ, **variables}, check=True)
    return installed_packages(folder)


def test_both_packages_call_each_server_alike(packages, variables):
    scenarios = {
        name: Scenario.model_validate({**scenario, "env": variables})
        for name, scenario in SCENARIOS.items()
    }

    verdicts = verify_installed(packages.frozen, packages.installed, scenarios)

    problems = {verdict.name: verdict.problems for verdict in verdicts}
    assert problems == {name: [] for name in SCENARIOS}


def test_every_tool_of_server_everything_works_from_both_packages(packages, variables):
    """The research takes four seconds, so the runs go side by side."""

    def shown_by(engine, prefix):
        calls = [{prefix + name: arguments} for name, (arguments, _) in EVERY_TOOL.items()]
        with packages.playing({**calling(*calls, sees=[]), "env": variables}) as (played, playback):
            finished = packages.run(engine, "run", "Go.", "--json", variables=played)
        assert finished.returncode == 0, finished.stderr
        assert {use["status"] for use in json.loads(finished.stdout)["tools_used"]} == {"ok"}
        messages = json.loads(playback.requests[f"{len(calls) + 2}.model.2"][-1].body)["messages"]
        return [message["content"] for message in messages if message["role"] == "tool"]

    prefixes = ["child_", "remote_"]
    locked = {tool["name"] for tool in packages.frozen.spec["tools"]}
    expected = {prefix + name for prefix in prefixes for name in EVERY_TOOL}
    assert locked - {"convert_time", "get_current_time"} == expected
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(shown_by, engine, prefix) for engine in ENGINES for prefix in prefixes]
    for run in runs:
        for shown, (_, wanted) in zip(run.result(), EVERY_TOOL.values(), strict=True):
            assert wanted in shown


@pytest.mark.parametrize("engine", ENGINES)
def test_a_child_gets_its_declared_variables_and_no_others(engine, packages, variables):
    scenario = {**calling({"child_get-env": {}}, sees=[]), "env": variables}

    with packages.playing(scenario) as (played, playback):
        finished = packages.run(engine, "run", "Go.", variables={**played, "UNDECLARED": "1"})

    assert finished.returncode == 0, finished.stderr
    shown = json.loads(playback.requests["3.model.2"][-1].body)["messages"][-1]["content"]
    environment = json.loads(shown)
    assert environment["DECLARED"] == "for the child"
    assert not environment.keys() & {"UNDECLARED", "LLM_URL", "TIME_SERVER"}
