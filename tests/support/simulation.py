"""Seeded evaluations whose truth is known, for the tests and the benchmark of the statistics."""

from collections import Counter
from typing import NamedTuple

import numpy
from scipy import stats

from twincast.evaluate.statistics import LEVEL, compare, rate_interval


class Population(NamedTuple):
    """A kind of data set, whose pass rate is `rate`.

    `spread` says how far the cases differ in difficulty, and `version_effect` how far each version
    strays from that on each case. Both are correlations: 0 is not at all, and 1 is all the way to
    a case that always passes or always fails.
    """

    rate: float
    spread: float
    version_effect: float


POPULATIONS = {
    "coin tosses": Population(0.5, 0, 0),
    "mixed difficulty": Population(0.8, 0.5, 0),
    "version effects": Population(0.8, 0.3, 0.6),
    "identical repeats": Population(0.8, 0.3, 1),
}


def simulate(population, cases, repeats, trials, drop=0.0):
    """The share of trials with each verdict, and with each of the other findings below.

    With a `drop`, the new version always fails some cases, enough to lower its rate by that much.
    """
    random = numpy.random.default_rng([cases, repeats])
    rate, spread, version_effect = population
    difficulty = _scatter(random, numpy.full((trials, cases), rate), spread)
    old, new = (_scatter(random, difficulty, version_effect) for _ in range(2))
    new = numpy.where(random.random(new.shape) < drop / rate, 0, new)
    old, new = (random.binomial(repeats, chances) / repeats for chances in (old, new))

    found = Counter({"different by runs": _different_by_runs(old, new, repeats)})
    for before, after in zip(old.tolist(), new.tolist(), strict=True):
        comparison = compare(list(zip(before, after, strict=True)))
        different = comparison["verdict"] in ("worse", "better")
        found[comparison["verdict"]] += 1
        found["different"] += different
        found["contradiction"] += different == _holds(comparison["interval"], 0)
        found["difference covered"] += _holds(comparison["interval"], -drop)
        found["rate covered"] += _holds(rate_interval(before), rate)
    return Counter({name: count / trials for name, count in found.items()})


def _scatter(random, chances, correlation):
    """New chances with the same means. The correlation is that between two repeats of one case."""
    if correlation == 0:
        return chances
    if correlation == 1:
        return random.binomial(1, chances)
    chances = chances.clip(1e-9, 1 - 1e-9)
    weight = 1 / correlation - 1
    return random.beta(chances * weight, (1 - chances) * weight)


def _different_by_runs(old, new, repeats):
    """In how many trials a z-test finds a difference, which takes all runs to be independent."""
    old_rate, new_rate = old.mean(axis=1), new.mean(axis=1)
    pooled = (old_rate + new_rate) / 2
    error = numpy.sqrt(2 * pooled * (1 - pooled) / (old.shape[1] * repeats))
    return int(numpy.sum(abs(new_rate - old_rate) > stats.norm.isf(LEVEL / 2) * error))


def _holds(interval, value):
    return interval[0] <= value <= interval[1]
