"""The whole of `twincast verify`, with one scenario and with two hundred.

Each scenario is a run of its own: two model turns, an HTTP tool call and a judge, on five routes.
"""

import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

from support.packages import ROOT

from .measuring import Cost, interleave, measure, print_ratios

WORKFLOW = ROOT / "tests" / "equivalence" / "desk"
COUNTS = (1, 200)

# A round takes many seconds, and varies little.
MOST_ROUNDS = 5


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory(prefix="twincast-benchmark-") as name:
        contenders = {}
        for count in COUNTS:
            folder = Path(name, str(count))
            write_scenarios(folder / "scenarios", count)
            contenders[f"scenarios: {count}"] = partial(verify, folder, count)
        print_ratios(interleave(contenders, min(rounds, MOST_ROUNDS)), floor="scenarios: 1")


def write_scenarios(folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    for number in range(count):
        answer = f"Order A-{number} has shipped."
        scenario = {
            "input": f"Where is A-{number}?",
            "model": [{"call": {"get_order": {"id": f"A-{number}"}}}, {"say": answer}],
            "judge": [{"polite": 0.9}],
            "tools": {"get_order": {"json": {"status": "shipped"}}},
            "expect": {"final_output": answer},
        }
        (folder / f"{number}.json").write_text(json.dumps(scenario), encoding="utf-8")


def verify(folder: Path, count: int) -> Cost:
    command = [sys.executable, "-m", "twincast", "verify", str(WORKFLOW), "--json", "--explore=0"]
    places = ["--out", "dist", "--scenarios", "scenarios"]
    output, cost = measure([*command, *places], os.environ, folder)
    assert [scenario["ok"] for scenario in json.loads(output)["scenarios"]] == [True] * count
    return cost
