"""What only Windows does. There it is real, and on other systems it is simulated."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from support.packages import installed_packages

WINDOWS = sys.platform == "win32"

# Each makes SIGUSR2 stand for SIGBREAK, which ends a process that has no handler for it.
PYTHON_BREAK = "import signal; signal.SIGBREAK = signal.SIGUSR2"
NODE_BREAK = 'process.on("SIGUSR2", () => process.emit("SIGBREAK") || process.exit(149));'

SERVER = """
import json, sys
SCHEMA = {"type": "object", "properties": {}}
RESULTS = {
    "initialize": {
        "protocolVersion": "2025-11-25",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "long", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "read", "description": "Read.", "inputSchema": SCHEMA}]},
    "tools/call": {"content": [{"type": "text", "text": "Chapter one. " * 100_000}]},
}
print("The server has started.", file=sys.stderr, flush=True)
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "No."}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""
NOTEBOOK = """
import asyncio, sys
import selector_desk

class Loop(asyncio.SelectorEventLoop):
    if sys.platform != "win32":
        _make_subprocess_transport = asyncio.BaseEventLoop._make_subprocess_transport

with asyncio.Runner(loop_factory=Loop) as runner:
    result = runner.run(selector_desk.arun("Go."))
print(result.stop_reason, result.tools_used[0].status)
"""


def test_ctrl_break_ends_a_run_as_cancelled(echo, model, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PYTHON_BREAK)
    (tmp_path / "break.cjs").write_text(NODE_BREAK)
    simulated = {"PYTHONPATH": str(tmp_path), "NODE_OPTIONS": "--require ./break.cjs"}
    with subprocess.Popen(
        [*echo.argv, "run", "hold", "--json"],
        env=echo.environment | ({} if WINDOWS else simulated),
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if WINDOWS else 0,
    ) as running:
        model.next_arrival()
        running.send_signal(signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGUSR2)
        printed, _ = running.communicate(timeout=60)
    assert (running.returncode, json.loads(printed)["stop_reason"]) == (1, "cancelled")


def test_a_stdio_server_works_under_a_loop_that_cannot_start_a_process(tmp_path):
    Path(server := tmp_path / "server.py").write_text(SERVER)
    workflow = {
        "twincast": 1,
        "name": "selector-desk",
        "version": "1.0.0",
        "model": {"provider": "openai-compatible", "name": "scripted", "base_url": "${LLM_URL}"},
        "prompt": "Read.",
        "tools": {"book": {"mcp": {"command": ["${PYTHON}", "${SERVER}"]}}},
    }
    (tmp_path / "workflow.yaml").write_text(json.dumps(workflow))
    env = {"PYTHON": sys.executable, "SERVER": str(server)}
    subprocess.check_output(
        [sys.executable, "-m", "twincast", "lock", tmp_path], env=os.environ | env
    )
    packages = installed_packages(tmp_path)
    scenario = {"input": "Go.", "model": [{"call": [{"read": {}}]}, {"say": "Done."}], "env": env}

    with packages.playing(scenario) as (variables, playback):
        finished = subprocess.run(
            [packages.installed.python, "-W", "error", "-c", NOTEBOOK],
            env=packages.installed.environment(variables),
            capture_output=True,
            text=True,
            timeout=60,
        )

    assert (finished.stdout, finished.stderr) == ("completed ok\n", "The server has started.\n")
    assert b"Chapter one. Chapter one." in playback.requests["3.model.2"][0].body
