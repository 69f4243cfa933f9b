"""How often `twincast eval` calls equal versions different, and what it takes to find a drop."""

from itertools import product
from statistics import fmean

from support.simulation import POPULATIONS, simulate

TRIALS_A_ROUND = 200
SIZES = (5, 10, 30, 100, 300)
REPEATS = (1, 3, 10)
DROPS = (0.4, 0.2, 0.1, 0.05)
LADDER = (10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000)
POWER = 0.8


def main(rounds: int) -> None:
    trials = rounds * TRIALS_A_ROUND
    for drop in (0, 0.2):
        print(f"  A drop of {drop:.0%}: least, mean and most of the settings, {trials} trials each")
        for name, population in POPULATIONS.items():
            settings = product(SIZES, REPEATS)
            results = [simulate(population, *each, trials, drop) for each in settings]
            print(f"    {name}", flush=True)
            errors = ["same"] if drop else ["different", "different by runs"]
            for finding in [*errors, "rate covered", "difference covered", "contradiction"]:
                shares = [each[finding] for each in results]
                print(f"      {finding:20}{min(shares):7.1%}{fmean(shares):7.1%}{max(shares):7.1%}")

    trials //= 4
    print(f"  Cases that find a drop in {POWER:.0%} of {trials} trials, with 1 and with 3 repeats")
    for name in ("mixed difficulty", "identical repeats"):
        for drop in DROPS:
            needed = [_cases_needed(POPULATIONS[name], each, trials, drop) for each in (1, 3)]
            print(f"    {name:20}{drop:4.0%}{needed[0]:>8}{needed[1]:>8}", flush=True)


def _cases_needed(population, repeats: int, trials: int, drop: float) -> str:
    for cases in LADDER:
        if simulate(population, cases, repeats, trials, drop)["worse"] >= POWER:
            return str(cases)
    return f">{LADDER[-1]}"
