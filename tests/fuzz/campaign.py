"""Plays each seed's runs on the source of both engines, with no socket, and compares them."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

from support.bundling import bundled_into

from twincast.diagnostics import WorkflowError
from twincast.snapshot import as_frozen, load_snapshot
from twincast_runtime.host.code import cache_folder

from .census import features_of
from .findings import Finding, Tally
from .programs import draws_at_random
from .promises import check_promises
from .python_engine import HANG_SECONDS, PythonEngine
from .twins import Broken, Twins
from .workflows import VARIABLES, write_workflow

_WAITS = re.compile(r'(?<="retry_waits":)\[[^]]*\]')
_CONCURRENCY = re.compile(r'"concurrency": ?[2-9]')


def try_seeds(seeds, runs, keep=None, *, until_finding=False):
    """One Node process serves all the seeds. The workflows are left in `keep`, if it is given."""
    tally = Tally()
    with tempfile.TemporaryDirectory(prefix="twincast-fuzz-") as scratch:
        program = bundled_into(scratch, Path(__file__).with_name("node_process.ts"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(["node", program], **pipes) as node:
            for seed in seeds:
                _try_seed(_NodeEngine(node), seed, runs, Path(keep or scratch, str(seed)), tally)
                if until_finding and tally.findings:
                    break
    return tally


def _try_seed(node, seed, runs, folder, tally):
    folder.mkdir()
    write_workflow(seed, folder)
    try:
        frozen = without_waits(load_snapshot(folder))
    except WorkflowError as error:
        tally.census["refused by the compiler", error.diagnostics[0].code] += 1
        return
    node.open(frozen, _environ(frozen.spec, folder / "node"))
    tally.workflows += 1
    asyncio.run(_try_runs(node, frozen, seed, runs, tally))


async def _try_runs(node, frozen, seed, runs, tally):
    environ = _environ(frozen.spec, frozen.folder / "python")
    async with AsyncExitStack() as stack:
        python = await stack.enter_async_context(aclosing(PythonEngine(frozen, environ)))
        serial = _one_at_a_time(frozen)
        serial = serial and await stack.enter_async_context(aclosing(PythonEngine(serial, environ)))
        for number in range(runs):
            twins = Twins(frozen.spec, python, node, seed, number)
            tally.runs += 1
            try:
                first = await twins.play(may_pause=True)
                tally.requests += sum(map(len, first.seen["requests"].values()))
                tally.census.update(features_of(frozen.spec, first.seen))
                tally.census.update(await check_promises(twins, first, serial))
            except Broken as broken:
                # Later runs share its conversations, so their differences may only be echoes.
                tally.findings.append(Finding(seed, number, str(broken)))
                return


class _NodeEngine:
    """The process that runs `node_process.ts`."""

    def __init__(self, process):
        self._process = process

    def open(self, frozen, environ):
        job = {"spec": frozen.text, "digest": frozen.digest, "environ": environ}
        self._write(job | {"interpreters": str(frozen.interpreters), "hang_seconds": HANG_SECONDS})

    def play(self, script):
        self._write(script)
        line = self._process.stdout.readline()
        if not line:
            raise RuntimeError("The Node engine ended.")
        return json.loads(line)

    def _write(self, job):
        print(json.dumps(job), file=self._process.stdin, flush=True)


def _one_at_a_time(frozen):
    """The workflow as it is frozen with `concurrency: 1` throughout, if that can be compared."""
    if not _CONCURRENCY.search(frozen.text) or draws_at_random(frozen.text):
        return None
    folder = shutil.copytree(frozen.folder, frozen.folder / "one-at-a-time")
    for file in folder.glob("*.yaml"):
        file.write_bytes(_CONCURRENCY.sub('"concurrency": 1', file.read_text("utf-8")).encode())
    return without_waits(load_snapshot(folder))


def without_waits(frozen):
    """Retries stay as many, and come at once."""
    text = _WAITS.sub(lambda waits: json.dumps([0] * len(json.loads(waits[0]))), frozen.text)
    return as_frozen(json.loads(text), frozen.folder, [])


def _environ(spec, state):
    tools = [tool for each in (spec, *spec["workflows"].values()) for tool in each["tools"]]
    sources = {tool["call_spec"]["source"] for tool in tools if tool["call_kind"] == "mcp"}
    return VARIABLES | {
        "TWINCAST_CACHE_DIR": cache_folder(os.environ),
        "TWINCAST_REROUTE": ",".join(f"{source}=http://mcp.invalid" for source in sorted(sources)),
        "TWINCAST_STATE_DIR": str(state),
    }
