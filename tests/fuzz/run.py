"""Compares the engines on generated workflows and replies.

A seed gives one workflow (`workflows.py`), which the real compiler freezes, and `services.py` makes
up each reply. `sockets/` installs the workflow's packages and plays the replies on a socket, with
faults of the wire. `campaign.py` runs the engines' source with no socket, and plays
each run again in the ways that `promises.py` lists. `census.py` counts what the runs did.
"""

import argparse
import math
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fuzz import campaign
from fuzz.findings import Tally
from fuzz.sockets import campaign as socket_campaign

# Each batch is installed once, and starts one process for each engine.
_LARGEST_BATCH = 50


def main():
    arguments = read_arguments()
    try_seeds = (campaign if arguments.no_sockets else socket_campaign).try_seeds
    try_batch = partial(try_seeds, runs=arguments.runs, keep=arguments.keep)
    started = time.monotonic()
    tally, seed = Tally(), arguments.seed
    with ProcessPoolExecutor(arguments.jobs) as pool:
        # The compiler refuses a few workflows, and further rounds make up for those.
        while (missing := arguments.workflows - tally.workflows) > 0:
            size = min(_LARGEST_BATCH, math.ceil(missing / arguments.jobs))
            seeds = range(seed, seed := seed + missing)
            batches = [seeds[start : start + size] for start in range(0, missing, size)]
            for batch in pool.map(try_batch, batches):
                tally.add(batch)
                for finding in batch.findings:
                    print(finding, flush=True)
                print(f"{tally.runs:,} runs so far", file=sys.stderr)
    print_census(tally.census)
    print(
        f"\n{tally.runs:,} runs of {tally.workflows:,} workflows, with {tally.requests:,} requests "
        f"from each engine, in {time.monotonic() - started:.0f} s and {sum(os.times()[:4]):.0f} "
        f"CPU-seconds. Workflows with a difference or crash: {len(tally.findings)}."
    )
    if tally.findings:
        print("To look into one, add: --seed SEED --workflows 1 --keep FOLDER")
    return 1 if tally.findings else 0


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--workflows", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=8, help="of each workflow; default: 8")
    parser.add_argument("--seed", type=int, default=0, help="the first workflow's; default: 0")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the workflows")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: %(default)s")
    parser.add_argument("--no-sockets", action="store_true", help="run the source, with no socket")
    arguments = parser.parse_args()
    if min(arguments.workflows, arguments.runs, arguments.jobs) < 1 or arguments.seed < 0:
        parser.error("--workflows, --runs and --jobs must be at least 1, and --seed at least 0.")
    if arguments.keep:
        if arguments.keep.exists():
            parser.error(f"{arguments.keep} exists. Name a new folder.")
        arguments.keep.mkdir(parents=True)
    return arguments


def print_census(census):
    print("\nRuns in which each was seen (workflows, for the compiler's refusals):")
    for heading in sorted({heading for heading, _ in census}):
        counts = [
            f"{name} {count:,}" for (at, name), count in census.most_common() if at == heading
        ]
        print(f"  {heading}: {'; '.join(counts)}")


if __name__ == "__main__":
    sys.exit(main())
