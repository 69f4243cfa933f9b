"""Plays each seed's runs on the source of both engines, with no socket, and compares them."""

import asyncio
import json
import re
import subprocess
import tempfile
from pathlib import Path

from support.bundling import bundled_into

from twincast.diagnostics import WorkflowError
from twincast.snapshot import as_frozen, load_snapshot
from twincast_runtime.values.json import canonical

from .census import features_of
from .dice import Dice
from .findings import Finding, Tally, problem_between
from .python_engine import capture_runs
from .workflows import VARIABLES, write_workflow

RUNS_A_WORKFLOW = 20

_WAITS = re.compile(r'(?<="retry_waits":)\[[^]]*\]')


def try_seeds(seeds, keep=None):
    """One Node process serves all the seeds. The workflows are left in `keep`, if it is given."""
    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="twincast-fuzz-") as scratch:
        program = bundled_into(scratch, Path(__file__).with_name("node_engine.ts"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(["node", program], **pipes) as node:
            for seed in seeds:
                _try_seed(node, seed, Path(keep or scratch, str(seed)), tally)
    return tally


def _try_seed(node, seed, folder, tally):
    dice = Dice(seed)
    folder.mkdir()
    write_workflow(dice, folder)
    try:
        frozen = without_waits(load_snapshot(folder))
    except WorkflowError as error:
        tally.census["refused by the compiler", error.diagnostics[0].code] += 1
        return
    environ = _environ(frozen.spec, folder / "python")
    played = asyncio.run(capture_runs(dice, frozen, environ, RUNS_A_WORKFLOW))
    answers = _ask_node(node, frozen, folder, [script for script, _ in played])
    tally.workflows += 1
    tally.runs += len(played)
    for _, seen in played:
        tally.requests += sum(map(len, seen["requests"].values()))
        tally.census.update(features_of(frozen.spec, seen))
    for number, ((_, seen), answer) in enumerate(zip(played, answers, strict=True)):
        if problem := problem_between(canonical(seen), answer):
            # Later runs share its conversations, so their differences may only be echoes.
            tally.findings.append(Finding(seed, number, problem))
            return


def _ask_node(node, frozen, folder, scripts):
    environ = _environ(frozen.spec, folder / "node")
    job = {"spec": frozen.text, "digest": frozen.digest, "environ": environ, "scripts": scripts}
    print(json.dumps(job), file=node.stdin, flush=True)
    line = node.stdout.readline()
    if not line:
        raise RuntimeError(f"The Node engine ended at seed {folder.name}.")
    return json.loads(line)


def without_waits(frozen):
    """Retries stay as many, and come at once."""
    text = _WAITS.sub(lambda waits: json.dumps([0] * len(json.loads(waits[0]))), frozen.text)
    return as_frozen(json.loads(text), frozen.folder, [])


def _environ(spec, state):
    tools = [tool for each in (spec, *spec["workflows"].values()) for tool in each["tools"]]
    sources = {tool["call_spec"]["source"] for tool in tools if tool["call_kind"] == "mcp"}
    return VARIABLES | {
        "TWINCAST_NOW": "2026-01-31T09:00:00Z",
        "TWINCAST_REROUTE": ",".join(f"{source}=http://mcp.invalid" for source in sorted(sources)),
        "TWINCAST_STATE_DIR": str(state),
    }
