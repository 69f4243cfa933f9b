"""Builds generated workflows into packages, installs them, and drives them from outside."""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

from twincast.emit.tarball import engine_tarball, workflow_tarball
from twincast.emit.wheel import engine_wheel, workflow_wheel
from twincast.verify.run.environments.install import install

from ..host import marked, unmarking

# Far longer than any run takes. It only keeps a package that hangs from stopping the campaign.
_HANG_SECONDS = 45


class Ended(Exception):
    """A driver crashed, or hung and was stopped."""


def install_all(snapshots, folder):
    """Installs a wheel and a tarball of each snapshot, and the engines, in empty environments."""
    built = [engine_wheel(), engine_tarball()]
    built += [make(frozen) for frozen in snapshots for make in (workflow_wheel, workflow_tarball)]
    folder.mkdir()
    for name, content in built:
        (folder / name).write_bytes(content)
    files = [folder / name for name, _ in built]
    return install(snapshots[0].spec["package"], files, folder / "installed")


class Driver:
    """One process that runs all of an environment's packages, one after the other."""

    def __init__(self, engine, process):
        self.engine = engine
        self._process = process

    def open(self, package, variables):
        name = package["module" if self.engine == "python" else "npm"]
        self._write({"package": name, "variables": variables})

    def run(self, job):
        watchdog = threading.Timer(_HANG_SECONDS, self._process.kill)
        watchdog.start()
        try:
            self._write(marked(job))
            line = self._process.stdout.readline()
        finally:
            watchdog.cancel()
        if not line:
            raise Ended(f"the {self.engine} package crashed or hung")
        return json.loads(line, object_hook=unmarking)

    def _write(self, job):
        print(json.dumps(job), file=self._process.stdin, flush=True)


@contextmanager
def start_driver(installed, engine):
    here = Path(__file__).parent
    command = [installed.python, "-I", here / "driver.py", here.parent / "host.py"]
    if engine == "node":
        shutil.copy(here.parent / "host.mjs", installed.npm_prefix)
        command = [installed.node, shutil.copy(here / "driver.mjs", installed.npm_prefix)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    setting = {"cwd": installed.workdir, "env": installed.environment()}
    with subprocess.Popen(command, **pipes, **setting) as process:
        try:
            yield Driver(engine, process)
        finally:
            process.kill()
