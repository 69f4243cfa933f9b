"""Runs the benchmarks named on the command line, or all of them.

A benchmark is a module in this folder with a `main(rounds)` that prints its table. To add one,
write the module and name it in BENCHMARKS.
"""

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

BENCHMARKS = [
    "start_to_answer",
    "warm_run",
    "start_to_list",
    "dify_run",
    "concurrency",
    "side_by_side",
    "streaming",
    "long_service",
    "run_growth",
    "time_limits",
    "code_steps",
    "build_time",
    "growth",
    "verify_scaling",
    "comparison",
    "long_evaluation",
    "gateway_load",
    "gateway_fairness",
]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the installed packages against floors.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--rounds", type=int, default=11, help="default: %(default)s")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name}; choose from {', '.join(BENCHMARKS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not hasattr(os, "wait4"):
        parser.error("a process's CPU time and memory are read with wait4: use Linux or macOS")

    # Python put this folder on the path, but modules are imported from tests/, as under pytest.
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, load {os.getloadavg()[0]:.1f}; medians of {arguments.rounds} rounds")
    for name in arguments.names or BENCHMARKS:
        print(f"\n{name}", flush=True)
        importlib.import_module(f"benchmarks.{name}").main(arguments.rounds)


if __name__ == "__main__":
    main()
