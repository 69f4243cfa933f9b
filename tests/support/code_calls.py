"""Either engine as a process that calls code, through `tests/interpreters/driver.*`."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from twincast.interpreters import FOLDER

from .bundling import bundled_into

DRIVERS = Path(__file__).parents[1] / "interpreters"
LANGUAGES = ("python", "javascript")
NOW = "2026-01-31T09:00:00Z"
RUN = {
    "id": "run-1",
    "environ": {},
    "interpreters": str(FOLDER),
    "secrets": [],
    "limit": 16 * 1024 * 1024,
    "deadline": None,
    "cancel_after": None,
}


def effect(language, source, arguments=None, *, step="1.tool.code.1", timeout=60, memory=256):
    code = {"language": language, "source": source, "timeout": timeout, "memory": memory}
    request = {"arguments": {} if arguments is None else arguments, "now": NOW}
    return {"step": step, "request": request, "code": code}


def returning(language, expression):
    if language == "python":
        return f"def main(): return {expression}"
    return f"export function main() {{ return {expression} }}"


TRIVIAL = {language: effect(language, returning(language, "1")) for language in LANGUAGES}


def driver_command(engine, folder):
    if engine == "python":
        return [sys.executable, "-W", "error", DRIVERS / "driver.py"]
    return ["node", bundled_into(folder, DRIVERS / "driver.mjs")]


class Driver:
    def __init__(self, command, log, **environment):
        self._log = log
        self._read = 0
        with log.open("wb") as errors:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
            self._process = subprocess.Popen(command, env=os.environ | environment, **pipes)

    def timed(self, *effects, **run):
        self._process.stdin.write(json.dumps(RUN | run | {"effects": effects}).encode() + b"\n")
        self._process.stdin.flush()
        answer = self._process.stdout.readline()
        assert answer, self.errors()
        return json.loads(answer)

    def call(self, effect, **run):
        return self.timed(effect, **run)[0][0]

    def errors(self):
        """What it has written to standard error since this was last asked."""
        written = self._log.read_bytes()[self._read :]
        self._read += len(written)
        return written.decode()

    def comes_to_rest(self):
        """Whether all of its threads are asleep at some moment in the next 10 seconds."""
        for _ in range(1000):
            with suppress(OSError):  # A thread may end meanwhile.
                files = Path(f"/proc/{self._process.pid}/task").glob("*/stat")
                if all(file.read_text().rpartition(") ")[2][0] != "R" for file in files):
                    return True
            time.sleep(0.01)
        return False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """It ends by itself, with nothing more on standard output."""
        try:
            rest, _ = self._process.communicate(timeout=60)
        finally:
            self._process.kill()
        assert (self._process.returncode, rest) == (0, b""), self.errors()
