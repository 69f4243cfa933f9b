"""From starting a process to its answer: each installed package's `run`, against a bare script.

A run is three model turns and two HTTP tool calls. Every run must print the right answer and make
the same five requests as every other.
"""

import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from support.packages import installed_packages

from twincast.verify.install import ENGINES

from .instant_server import ANSWER, QUESTION, Request, instant_server
from .measuring import Cost, interleave, measure, print_ratios

WORKFLOW = Path(__file__).with_name("two_lookups")


def main(rounds: int) -> None:
    installed = installed_packages(WORKFLOW).installed
    with instant_server() as server:
        environment = installed.environment(server.variables())
        floors = {
            "python": [str(installed.python), str(WORKFLOW / "floor.py")],
            "node": [str(installed.node), str(WORKFLOW / "floor.mjs")],
        }

        def run(command: Sequence[str]) -> tuple[list[Request], Cost]:
            output, cost = measure([*command, QUESTION], environment, installed.workdir)
            assert output.strip() == ANSWER, f"{command} printed {output!r}"
            return server.take_requests(), cost

        expected, _ = run(floors["python"])
        assert [request.method for request in expected] == ["POST", "GET", "POST", "GET", "POST"]

        def checked_run(command: Sequence[str]) -> Cost:
            requests, cost = run(command)
            assert requests == expected, f"{command} sent\n{requests}\ninstead of\n{expected}"
            return cost

        for engine in ENGINES:
            version = subprocess.check_output([floors[engine][0], "--version"], text=True)
            print(f"{engine} ({version.strip()})", flush=True)
            contenders = {
                "bare script": partial(checked_run, floors[engine]),
                "installed package": partial(checked_run, [*installed.command(engine), "run"]),
            }
            print_ratios(interleave(contenders, rounds), floor="bare script")
