"""An imported Dify workflow in both packages, against the same export in graphon, Dify's engine.

Each side is the program of `tests/dify/drivers`, which imports its library and takes runs from
standard input. Every run must give graphon's answer, after the same requests.
"""

import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
from dify.comparison import differences
from dify.exports import Export, install_together
from dify.script import Script
from dify.sides import Graphon, Package

from .measuring import Times, interleave, print_ratios

EXPORT = Export(Path(__file__).with_name("contenders") / "order-help.yml")
SCRIPT = Script.model_validate(
    {
        "model": [{"when": "Where is", "class": 1}],
        "runs": [{"inputs": {"question": "Where is my order?", "order": "A-1001"}}],
    }
)
GRAPHON = "graphon"
RUNS_A_ROUND = 100
RUNS_TO_WARM = 500


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        EXPORT.import_to(Path(scratch, "workflow"))
        EXPORT.build(Path(scratch, "workflow"))
        installed = install_together([EXPORT], Path(scratch, "installed"))
        sides = {
            GRAPHON: Graphon,
            "the wheel": partial(Package, installed, "python"),
            "the tarball": partial(Package, installed, "node"),
        }
        with Graphon() as graphon:
            [expected] = graphon.play(EXPORT, SCRIPT)
        assert expected.error is None and len(expected.requests) == 3, expected

        print("start to answer", flush=True)
        starts = {name: partial(start, side, expected) for name, side in sides.items()}
        print_ratios(interleave(starts, rounds), floor=GRAPHON)

        print("a warm run", flush=True)
        with ExitStack() as stack:
            warm = {name: stack.enter_context(side()) for name, side in sides.items()}
            for side in warm.values():
                batch(side, expected, RUNS_TO_WARM)
            batches = {name: partial(batch, side, expected) for name, side in warm.items()}
            print_ratios(interleave(batches, rounds), floor=GRAPHON)


def start(make_side, expected) -> Times:
    with make_side() as side:
        started = time.perf_counter()
        [outcome] = side.play(EXPORT, SCRIPT)
        times = Times((time.perf_counter() - started) * 1000, cpu_ms(side))
    assert differences(expected, outcome) == []
    return times


def batch(side, expected, runs: int = RUNS_A_ROUND) -> Times:
    started, spent = time.perf_counter(), cpu_ms(side)
    outcomes = [outcome for _ in range(runs) for outcome in side.play(EXPORT, SCRIPT)]
    times = Times((time.perf_counter() - started) * 1000 / runs, (cpu_ms(side) - spent) / runs)
    assert [each for outcome in outcomes for each in differences(expected, outcome)] == []
    return times


def cpu_ms(side) -> float:
    return sum(psutil.Process(side.process.pid).cpu_times()[:2]) * 1000
