"""Draws mutants of each engine at random, and counts those that comparing the twins catches."""

import argparse
import os
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from mutants.cache import Cache
from mutants.cases import all_suites
from mutants.comparison import Comparison, Differs, first_catch, loads
from mutants.layers import ENGINES, ROOT
from mutants.population import in_drawn_order, mutants_of, node_bundle
from mutants.score import Score, describe, read_judgments
from mutants.workers import Worker, shared_out

TARGET = 0.9


def main():
    arguments = _arguments()
    cache = Cache(ROOT / ".nox" / "mutants.cache")
    try:
        suites = all_suites(cache, arguments.jobs)
        comparison = Comparison(cache, suites, node_bundle(cache), arguments.jobs)
    except Differs as error:
        sys.exit(f"The engines differ with no mutant. Mend that first.\n{error}")
    shares = []
    for engine in [arguments.engine] if arguments.engine else ENGINES:
        mutants = mutants_of(engine, cache)
        if arguments.unreached:
            _print_unreached(comparison, engine, mutants)
            continue
        chosen = [each for each in mutants if each.id in arguments.only or not arguments.only]
        if not chosen:
            continue
        drawn = _draw(comparison, engine, in_drawn_order(chosen, arguments.seed), arguments.count)
        catches = _try_all(comparison, engine, drawn, mutants, arguments.jobs)
        score = Score(catches, read_judgments())
        print(f"\n{engine}: {len(drawn)} of {len(mutants):,} mutants, by seed {arguments.seed}")
        print(score.report(), flush=True)
        shares.append(score.share)
    if not shares and not arguments.unreached:
        sys.exit("No mutant has such an id. An id changes when its lines do, so draw again.")
    print(f"\nThat took {sum(os.times()[:4]):.0f} CPU-seconds.")
    return 0 if all(share >= TARGET for share in shares) else 1


def _arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the draw (default: 0)")
    parser.add_argument("--count", type=_positive, default=150, help="an engine (default: 150)")
    parser.add_argument("--engine", choices=list(ENGINES), help="default: both")
    parser.add_argument("--jobs", type=_positive, default=1, help="processes (default: 1)")
    parser.add_argument("--only", nargs="+", default=[], metavar="ID", help="try these mutants")
    parser.add_argument("--unreached", action="store_true", help="list the code that no case runs")
    return parser.parse_args()


def _positive(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)


def _draw(comparison, engine, mutants, count):
    """A mutant that does not load is passed over."""
    with closing(Worker(comparison.bundles[engine])) as worker:
        return list(islice((each for each in mutants if loads(worker, each)), count))


def _try_all(comparison, engine, drawn, mutants, jobs):
    """The case that catches each mutant, or None. Each survivor is named at once."""

    def attempt(mutant, worker):
        case = first_catch(worker, mutant, comparison.cases_for(engine, mutant, mutants))
        if case is None:
            print(f"Survived:{describe(mutant)}", file=sys.stderr)
        return case

    return shared_out(jobs, drawn, attempt, comparison.bundles[engine])


def _print_unreached(comparison, engine, mutants):
    unreached = [each for each in mutants if not comparison.is_reached(engine, each)]
    print(f"\n{engine}: no case reaches {len(unreached):,} of {len(mutants):,} mutants")
    for mutant in {(each.file, each.line): each for each in unreached}.values():
        print(describe(mutant))


if __name__ == "__main__":
    sys.exit(main())
