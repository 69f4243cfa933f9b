"""Three independent nodes of one second each, against one of them alone."""

import json
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from faults.servers import Server
from support.packages import ENGINES, installed_packages

from twincast.verify.mock.server import MockServer
from twincast.verify.scenario import Scenario

FOLDER = Path(__file__).with_name("three_nodes")
SECOND = {"delay": 1}
REPLIES = {
    "look_up": {"text": "found", **SECOND},
    "store": {"text": "stored", **SECOND},
    "asked": {"model": [{"say": "Answered.", **SECOND}]},
}
CASES = {"one node": "one", "three nodes": "three"}


def main(rounds: int) -> None:
    packages = installed_packages(FOLDER)
    scenario = Scenario.model_validate({"input": "", "tools": REPLIES})
    for engine in ENGINES:
        with (
            MockServer(packages.frozen.spec) as mock,
            mock.play(scenario),
            tempfile.TemporaryDirectory() as folder,
            closing(
                Server(packages.installed, engine, mock.variables(scenario), Path(folder))
            ) as server,
        ):
            _seconds(server, "three")
            runs = [[_seconds(server, given) for given in CASES.values()] for _ in range(rounds)]
        times = [median(column) for column in zip(*runs, strict=True)]
        print(f"  {engine}")
        for name, seconds in zip(CASES, times, strict=True):
            print(f"  {name:<24}{seconds:>8.3f} s{seconds / times[0]:>8.2f}×", flush=True)


def _seconds(server: Server, given: str) -> float:
    started = time.perf_counter()
    result = server.call(json.dumps(given), None).result()["result"]["structuredContent"]
    seconds = time.perf_counter() - started
    assert len(result["final_output"]) == (3 if given == "three" else 1), result
    return seconds
