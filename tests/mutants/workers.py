"""A process that plays cases on one engine, under a limit on its CPU time.

Each line to it is a job, and each line back is the answer. `{mutant, probes}` starts the engine
afresh, with a mutant or none. `{suite, case}` plays a case, and gives what was `seen`, the CPU
`seconds` and the probes that it `reached`. Either may give `{crash}`.
"""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil

from .population import mutated_source

HERE = Path(__file__).parent

_LOOK_SECONDS = 0.2
# However busy the machine is, a process that can run gets some CPU in this time. It is also longer
# than any time limit that a scenario waits for.
_IDLE_LOOKS = 40
_MOST_BYTES = 2 * 2**30


class Worker:
    """`bundle` is the script of the Node engine, or None for the Python engine."""

    def __init__(self, bundle):
        self._bundle = bundle
        self._process = None

    def load(self, mutant=None, *, probes=False):
        if self._process is None:
            self._start()
        if mutant and self._bundle:
            mutant = {"switch": int(mutant.probe)}
        elif mutant:
            mutant = {"file": mutant.file, "source": mutated_source(mutant)}
        return self._ask({"mutant": mutant, "probes": probes}, 60)

    def play(self, suite, number, seconds=60):
        return self._ask({"suite": str(suite.path), "case": number}, seconds)

    def close(self):
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()
            self._scratch.cleanup()
            self._process = None

    def _start(self):
        command = [sys.executable, HERE / "python_worker.py"]
        if self._bundle:
            command = ["node", HERE / "node_worker.mjs", self._bundle]
        # A mutant may write its files anywhere below the working folder.
        self._scratch = tempfile.TemporaryDirectory(prefix="twincast-mutant-")
        folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._scratch.name)
        self._process = psutil.Popen(
            command,
            cwd=self._scratch.name,
            env=os.environ | folders | {"PYTHONHASHSEED": "0"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(
            target=_read, args=(self._process.stdout, self._lines), daemon=True
        ).start()

    def _ask(self, job, seconds):
        try:
            self._process.stdin.write(json.dumps(job).encode() + b"\n")
            self._process.stdin.flush()
            return json.loads(self._await_line(seconds))
        except (OSError, ValueError, psutil.Error) as error:
            self.close()
            return {
                "crash": str(error) if isinstance(error, TimeoutError) else "The process ended."
            }

    def _await_line(self, seconds):
        used = []
        while True:
            with suppress(queue.Empty):
                return self._lines.get(timeout=_LOOK_SECONDS)
            used.append(sum(self._process.cpu_times()[:2]))
            if used[-1] - used[0] > seconds or self._process.memory_info().rss > _MOST_BYTES:
                raise TimeoutError("The case does not end.")
            if len(used) > _IDLE_LOOKS and used[-1] == used[-_IDLE_LOOKS]:
                raise TimeoutError("The case waits for ever.")


def shared_out(jobs, items, work, *bundles):
    """By item, what `work(item, *workers)` gives. Each job has a worker for each of the bundles."""
    waiting, results = list(items), {}

    def serve(_):
        with ExitStack() as stack:
            workers = [stack.enter_context(closing(Worker(bundle))) for bundle in bundles]
            while True:
                try:
                    item = waiting.pop()
                except IndexError:
                    return
                results[item] = work(item, *workers)

    with ThreadPoolExecutor(jobs) as pool:
        try:
            list(pool.map(serve, range(jobs)))
        finally:
            waiting.clear()
    return results


def _read(stream, lines):
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")
