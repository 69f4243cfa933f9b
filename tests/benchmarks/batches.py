"""A contender in a process that stays, making batches of runs on request."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from .instant_server import ANSWER, QUESTION, InstantServer, check_requests
from .measuring import Times
from .peers import SCRIPTS, Contender


class Batch(Protocol):
    def __call__(self, runs: int, at_once: int = 1, question: str = QUESTION) -> Times:
        """Makes the runs, checks them, and returns the cost of one."""


@contextmanager
def batches(contender: Contender, server: InstantServer) -> Iterator[Batch]:
    interpreter, script, environment = contender
    driver = SCRIPTS / ("repeat.py" if script.suffix == ".py" else "repeat.mjs")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([interpreter, driver, script], env=environment, **pipes) as process:

        def batch(runs: int, at_once: int = 1, question: str = QUESTION) -> Times:
            print(json.dumps([question, runs, at_once]), file=process.stdin, flush=True)
            line = process.stdout.readline()
            assert line, f"{script.name} ended with {process.wait()}"
            report = json.loads(line)
            assert report["answers"] == [ANSWER], f"{script.name} answered {report['answers']}"
            check_requests(server.take_requests(), runs)
            return Times(report["wall_ms"] / runs, report["cpu_ms"] / runs)

        yield batch
