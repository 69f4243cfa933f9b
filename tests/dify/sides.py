"""The three sides of the comparison. Each is one process, with a loopback server of its own."""

import json
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from matrix.run import python_for
from support.packages import ROOT
from uv import find_uv_bin

from twincast.verify.run.environments.interpreters import find_node
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.endpoints import all_sources, objects_in
from twincast.verify.scenario.variables import supplied_values

from .outside import Outside
from .sandbox import run_program

GRAPHON = "graphon==0.8.0"
DRIVERS = Path(__file__).parent / "drivers"


class Outcome(NamedTuple):
    """How a turn ended. `error` is None if it completed. `nodes` are those that graphon ran."""

    output: Any
    error: str | None
    requests: list[dict[str, Any]]
    nodes: list[str]


class NotRunnable(Exception):
    """graphon does not load this file."""


class Side(ExitStack):
    """Use it in a `with` block."""

    def __init__(self, command, outside, **options):
        super().__init__()
        self.outside = self.enter_context(outside)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        process = subprocess.Popen([*command, outside.origin], **pipes, **options)
        self.process = self.enter_context(process)
        self.callback(process.kill)

    def ask(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, f"{self.process.args} ended. Its standard error says why."
        assert not self.outside.mistakes, self.outside.mistakes[0]
        return json.loads(line)

    def play(self, workflow, script):
        """The outcome of every turn of the script, in its order."""
        outcomes = []
        for turns in script.conversations():
            session = str(uuid.uuid4())
            outcomes += [self.run(workflow, script, turn, session) for turn in turns]
        return outcomes


class Graphon(Side):
    def __init__(self):
        python = graphon_python()
        sandbox = partial(run_program, python=python, node=find_node(None).executable)
        super().__init__([python, "-I", DRIVERS / "in_graphon.py"], Outside(sandbox))

    def run(self, workflow, script, turn, session):
        self.outside.play(script)
        answer = self.ask(
            {
                "file": str(workflow.file),
                "session": session,
                "query": turn.query,
                "inputs": turn.inputs,
                "environment": script.environment,
                "conversation_variables": workflow.conversation_variables,
            }
        )
        if "refused" in answer:
            raise NotRunnable(answer["refused"])
        return Outcome(
            answer.get("output"), answer.get("error"), self.outside.seen, answer["nodes"]
        )


class Package(Side):
    """Runs the wheels, or the tarballs, that are installed in one environment."""

    def __init__(self, installed, engine):
        command = [installed.python, DRIVERS / "in_wheel.py"]
        if engine == "node":
            # Node looks for a package from the folder of the file that imports it.
            command = [
                installed.node,
                shutil.copy(DRIVERS / "in_tarball.mjs", installed.npm_prefix),
            ]
        super().__init__(command, Outside(), cwd=installed.workdir, env=installed.environment())

    def run(self, workflow, script, turn, session):
        spec = workflow.spec
        self.outside.play(script, spec)
        result = self.ask(
            {
                "package": spec["package"],
                "session": session,
                "input": workflow.input_of(turn),
                "functions": host_functions(spec),
                "variables": self._variables(spec, script),
            }
        )
        if result["stop_reason"] == "completed":
            return Outcome(result["final_output"], None, self.outside.seen, [])
        return Outcome(None, f"{result['stop_reason']}: {result['error']}", self.outside.seen, [])

    def _variables(self, spec, script):
        moves = [f"{source}={self.outside.origin}" for source in sorted(all_sources(spec))]
        return {
            **supplied_values(spec, Scenario(input="", env=script.variables)),
            "TWINCAST_REROUTE": ",".join(moves),
            "TWINCAST_ALLOW_LOCAL": self.outside.address,
        }


def host_functions(spec):
    return sorted({each["name"] for each in objects_in(spec) if each.get("call_kind") == "host"})


def graphon_python():
    """An interpreter with graphon, which is installed once and kept with nox's environments."""
    folder = ROOT / ".nox" / "graphon"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    requirements = DRIVERS / "requirements.txt"
    stamp, wanted = folder / "stamp", GRAPHON + requirements.read_text(encoding="utf-8")
    if not (python.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == wanted):
        uv = [find_uv_bin(), "--quiet"]
        create = ["venv", "--clear", "--no-project", "--python", python_for("3.12"), folder]
        add = ["pip", "install", "--python", python]
        for step in (create, [*add, "-r", requirements], [*add, "--no-deps", GRAPHON]):
            subprocess.run([*uv, *step], check=True)
        stamp.write_text(wanted, encoding="utf-8")
    return python
