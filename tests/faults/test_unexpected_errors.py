"""An exception inside the engine, made by breaking the hash that a write's key comes from."""

import json
import re
import subprocess

import pytest
from faults.servers import PATIENCE, told
from support.packages import ENGINES

PYTHON = """
import hashlib, json, os, sys, weathered

sound = hashlib.sha256

def broken(*_):
    hashlib.sha256 = sound
    raise RuntimeError(f"cannot hash {os.environ['TOKEN']}")

def watch(event):
    if event["type"] == "tool_call":
        hashlib.sha256 = broken

print(json.dumps(weathered.run(sys.argv[1], on_event=watch)))
"""
NODE = """
const crypto = require("node:crypto");
const sound = crypto.createHash;

function broken() {
  crypto.createHash = sound;
  throw new Error(`cannot hash ${process.env.TOKEN}`);
}

function onEvent(event) {
  if (event.type === "tool_call") crypto.createHash = broken;
}

require("weathered").run(process.argv[1], { onEvent }).then(JSON.stringify).then(console.log);
"""
REPORT = re.compile(
    r"twincast [0-9a-f]{8} 2\.tool\.store\.1: "
    r"unexpected error at .*broken.*: cannot hash \[secret\]\n"
)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_unexpected_error_is_reported_with_the_debug_log_off(packages, variables, engine, leaks):
    installed = packages.installed
    command = {"python": [installed.python, "-c", PYTHON], "node": [installed.node, "-e", NODE]}
    finished = subprocess.run(
        [*command[engine], json.dumps({"calls": [["store", {"how": "well"}]]})],
        env=installed.environment(variables),
        cwd=installed.npm_prefix,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert len(REPORT.findall(finished.stderr)) == 1, finished.stderr
    status, text = told(json.loads(finished.stdout))
    assert (status, "inside the engine" in text) == ("error", True)
    assert leaks(finished.stdout + finished.stderr) == []
