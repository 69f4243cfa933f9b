"""Compares the engines on generated workflows and replies.

A seed gives one workflow (`workflows.py`), which the real compiler freezes. The Python engine runs
it while `services.py` makes up each reply. The Node engine then gets the same replies, and
`campaign.py` compares the two. `census.py` counts what the runs did.
"""

import argparse
import itertools
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fuzz.campaign import open_campaign


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--workflows", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="the first workflow's; default: 0")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the workflows")
    arguments = parser.parse_args()
    if arguments.keep:
        if arguments.keep.exists():
            parser.error(f"{arguments.keep} exists. Name a new folder.")
        arguments.keep.mkdir(parents=True)
    findings = 0
    with open_campaign(arguments.keep) as campaign:
        for seed in itertools.count(arguments.seed):
            if campaign.workflows >= arguments.workflows:
                break
            if seed % 50 == 0:
                print(f"At seed {seed}, after {campaign.runs:,} runs", file=sys.stderr)
            if finding := campaign.try_seed(seed):
                findings += 1
                print(finding, flush=True)
    print_census(campaign.census)
    print(
        f"\n{campaign.runs:,} runs of {campaign.workflows:,} workflows in "
        f"{sum(os.times()[:4]):.0f} CPU-seconds. Workflows with a difference or crash: {findings}."
    )
    if findings:
        print("To look into one: ./noxw -s fuzz -- --seed SEED --workflows 1 --keep FOLDER")
    return 1 if findings else 0


def print_census(census):
    print("\nRuns in which each was seen (workflows, for the compiler's refusals):")
    for heading in sorted({heading for heading, _ in census}):
        counts = [
            f"{name} {count:,}" for (at, name), count in census.most_common() if at == heading
        ]
        print(f"  {heading}: {', '.join(counts)}")


if __name__ == "__main__":
    sys.exit(main())
