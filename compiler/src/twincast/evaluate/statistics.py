"""Intervals and the paired test. The case is the unit, as its repeats are not independent.

scipy and numpy are imported where they are used, so that only a summary waits for them. The
distributions come from `scipy.special`, which loads in a fraction of the time of `scipy.stats`.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from .records import Comparison, Latency

LEVEL = 0.05
"""How often, at most, equal versions are called different. Both directions count."""

LARGE_DROP = 0.2
"""Versions are called the same only if a drop of this size is ruled out."""

_FLIPS = 9_999
_DIGITS = 9  # Enough to tell shares apart, and few enough that 1 - 2/3 equals 1/3.


def rate_interval(shares: Sequence[float]) -> list[float] | None:
    """The 95% interval of the pass rate, from each case's share of passed repeats.

    It is Clopper and Pearson's, for the number of cases that the shares are worth.
    """
    if not shares:
        return None
    from scipy import special

    cases = _effective_cases(shares)
    passed = cases * (math.fsum(shares) / len(shares))
    failed = cases - passed
    low = special.betaincinv(passed, failed + 1, LEVEL / 2) if passed else 0
    high = special.betaincinv(passed + 1, failed, 1 - LEVEL / 2) if failed else 1
    return [float(low), float(high)]


def compare(pairs: Sequence[tuple[float, float]]) -> Comparison:
    """Tests whether two versions differ, from the old and the new share of each case."""
    if not pairs:
        return Comparison(verdict="too_few", cases=0, difference=None, interval=None, p_value=1.0)
    changes = [new - old for old, new in pairs]
    # Adding zero turns a negative zero, which would be shown with its sign, into a plain one.
    difference = round(math.fsum(changes) / len(changes), _DIGITS) + 0.0
    p_value = _p_value(changes)
    low, high = _difference_interval(changes, difference, p_value)
    verdict: Literal["worse", "better", "same", "too_few"]
    if p_value < LEVEL:
        verdict = "worse" if difference < 0 else "better"
    else:
        verdict = "same" if low > -LARGE_DROP else "too_few"
    return Comparison(
        verdict=verdict,
        cases=len(pairs),
        difference=difference,
        interval=[low, high],
        p_value=p_value,
    )


def latency(seconds: Sequence[float]) -> Latency | None:
    if not seconds:
        return None
    import numpy

    median, p95 = numpy.percentile(seconds, [50, 95])
    return Latency(median=round(float(median), 4), p95=round(float(p95), 4))


def _effective_cases(shares: Sequence[float]) -> float:
    """How many cases that either pass or fail would give as precise a rate.

    Shares between 0 and 1 vary less than those, so repeats help as far as they disagree. One
    imagined pass and one failure keep a few equal shares from claiming that there is no variance.
    """
    padded = [*shares, 0, 1]
    mean = math.fsum(padded) / len(padded)
    variance = math.fsum((share - mean) ** 2 for share in padded) / len(padded)
    return len(shares) * mean * (1 - mean) / variance


def _p_value(changes: Sequence[float]) -> float:
    """The two-sided sign-flip test: between equal versions, a change is as likely up as down."""
    from scipy import special

    sizes = Counter(round(abs(change), _DIGITS) for change in changes)
    del sizes[0]
    if not sizes:
        return 1.0
    if len(sizes) == 1:
        # Only the signs matter, which makes it McNemar's exact test.
        improved = sum(round(change, _DIGITS) > 0 for change in changes)
        fewer = min(improved, sizes.total() - improved)
        return min(1.0, 2 * float(special.bdtr(fewer, sizes.total(), 0.5)))
    # Sampling must not give less than the chance that all changes go the same way.
    least = math.ldexp(1, 1 - sizes.total())
    return max(least, _share_as_extreme(sizes, abs(math.fsum(changes))))


def _share_as_extreme(sizes: Counter[float], observed: float) -> float:
    """How often random signs give a total as far from zero as the one observed.

    All changes of one size are flipped in one binomial draw, so that neither time nor memory grows
    with the cases, as both would in scipy's `permutation_test`.
    """
    import numpy

    generator = numpy.random.default_rng(0)
    totals = numpy.zeros(_FLIPS)
    for size, count in sorted(sizes.items()):
        totals += size * (2 * generator.binomial(count, 0.5, _FLIPS) - count)
    rounding = sizes.total() * 10**-_DIGITS
    extreme = int(numpy.count_nonzero(numpy.abs(totals) >= observed - rounding))
    # The observed signs count as one more draw, which keeps a sampled test within its level.
    return (extreme + 1) / (_FLIPS + 1)


def _difference_interval(
    changes: Sequence[float], difference: float, p_value: float
) -> tuple[float, float]:
    """The 95% interval of the mean change. It leaves out zero exactly if the test does.

    It is the normal interval after adding about two imagined regressions and two improvements, as
    Agresti and Coull do for a rate. So a few cases that did not change leave it wide.
    """
    from scipy import special

    z = -float(special.ndtri(LEVEL / 2))
    cases = len(changes) + z**2
    centre = math.fsum(changes) / cases
    variance = (math.fsum(change**2 for change in changes) + z**2) / cases - centre**2
    margin = z * math.sqrt(variance / cases)
    low, high = max(centre - margin, -1.0), min(centre + margin, 1.0)
    if (low > 0 or high < 0) != (p_value < LEVEL):
        # The test is exact and the interval is not, so the end near zero comes from the p-value.
        near = difference * (1 + z / float(special.ndtri(p_value / 2)))
        low, high = (low, near) if difference < 0 else (near, high)
    return low, high
