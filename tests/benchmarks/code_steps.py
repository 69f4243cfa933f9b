"""What a code step of 20 lines costs: at a start, and in a warm process, back to back.

The floor is a workflow that gives the same answer without code.
"""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from support.packages import installed_packages

from twincast.verify.run.environments.install import ENGINES, Engine, Installed
from twincast_runtime.host.code import cache_folder

from .measuring import Cost, Times, interleave, measure, print_ratios
from .peers import SCRIPTS

FOLDER = Path(__file__).with_name("coded")
FLOOR = "none"
QUESTION = "2026-01-01 tea 3.50; 2026-01-15 bread 2.20; no price; 2026-01-31 tea 4.00"
ANSWER = '{"most":"Tea","total":"7.50","days":30}'
RUNS_A_ROUND = 20


def main(rounds: int) -> None:
    names = (FLOOR, "python", "javascript")
    packages = {name: installed_packages(FOLDER / f"{name}.yaml").installed for name in names}
    for engine in ENGINES:
        print(f"{engine}: from the start to the answer", flush=True)
        starts = {name: partial(start, each, engine) for name, each in packages.items()}
        print_ratios(interleave(starts, rounds), floor=FLOOR)
        print(f"{engine}: a warm run", flush=True)
        with ExitStack() as stack:
            runs = {name: keep_warm(stack, each, engine) for name, each in packages.items()}
            print_ratios(interleave(runs, rounds), floor=FLOOR)
    print("python: the first start on a machine", flush=True)
    with tempfile.TemporaryDirectory() as empty:
        firsts = {name: start(each, "python", empty) for name, each in packages.items()}
    print_ratios(firsts, floor=FLOOR)


def environment(installed: Installed, cache: str | None = None) -> dict[str, str]:
    return installed.environment({"TWINCAST_CACHE_DIR": cache or cache_folder(os.environ)})


def start(installed: Installed, engine: Engine, cache: str | None = None) -> Cost:
    command = [*installed.command(engine), "run", QUESTION]
    output, cost = measure(command, environment(installed, cache), installed.workdir)
    assert output.strip() == ANSWER, output
    return cost


def keep_warm(stack: ExitStack, installed: Installed, engine: Engine) -> Callable[[], Times]:
    command = [installed.python, SCRIPTS / "repeat.py", FOLDER / "api.py"]
    if engine == "node":
        api = shutil.copy(FOLDER / "api.mjs", installed.npm_prefix)
        command = [installed.node, SCRIPTS / "repeat.mjs", api]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = stack.enter_context(subprocess.Popen(command, env=environment(installed), **pipes))

    def batch() -> Times:
        print(json.dumps([QUESTION, RUNS_A_ROUND, 1]), file=process.stdin, flush=True)
        report = json.loads(process.stdout.readline())
        assert report["answers"] == [ANSWER], report["answers"]
        return Times(report["wall_ms"] / RUNS_A_ROUND, report["cpu_ms"] / RUNS_A_ROUND)

    return batch
