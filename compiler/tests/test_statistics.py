"""The paired test and the intervals: on known cases, against scipy, and in a seeded simulation."""

import json
from itertools import product
from statistics import fmean

import pytest
from scipy import stats
from support.simulation import POPULATIONS, simulate

from twincast.evaluate.statistics import compare, latency, rate_interval

REGRESSED, IMPROVED, UNCHANGED = [(1, 0)], [(0, 1)], [(1, 1)]
SLIPPED = [(1, 0.9), (0.3, 0.1), (1, 2 / 3), (1 / 3, 0), (0.5, 0), (1, 0)]


@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        (REGRESSED, "too_few"),
        (REGRESSED * 5, "too_few"),
        (REGRESSED * 6, "worse"),
        (IMPROVED * 5, "same"),
        (IMPROVED * 6, "better"),
        (SLIPPED[1:], "too_few"),
        (SLIPPED, "worse"),
        (SLIPPED[:1] * 6, "worse"),
        (REGRESSED * 5 + UNCHANGED * 300, "same"),
        (REGRESSED * 6 + UNCHANGED * 300, "worse"),
        (REGRESSED * 7 + IMPROVED, "too_few"),
        (REGRESSED * 8 + IMPROVED, "worse"),
        ((REGRESSED + IMPROVED) * 10, "too_few"),
        (UNCHANGED * 15, "too_few"),
        (UNCHANGED * 16, "same"),
        ([(0.1 + 0.2, 0.3)] * 30, "same"),
        (REGRESSED * 2000, "worse"),
    ],
)
def test_the_verdict_and_the_interval_agree(pairs, verdict):
    found = json.loads(json.dumps(compare(pairs), allow_nan=False))
    low, high = found["interval"]
    assert (found["verdict"], found["cases"]) == (verdict, len(pairs))
    assert found["difference"] == pytest.approx(fmean(new - old for old, new in pairs), abs=1e-9)
    assert -1 <= low <= found["difference"] <= high <= 1 and low < high
    assert (high < 0, low > 0) == (verdict == "worse", verdict == "better")
    assert compare(pairs[::-1]) == found


@pytest.mark.parametrize(
    "pairs", [SLIPPED, [*SLIPPED, (0, 1 / 3), (0.9, 1)], REGRESSED * 6 + IMPROVED * 2 + UNCHANGED]
)
def test_the_p_value_is_that_of_trying_every_sign(pairs):
    changes = [new - old for old, new in pairs]
    exact = stats.permutation_test([changes], sum, permutation_type="samples").pvalue
    assert compare(pairs)["p_value"] == pytest.approx(exact, rel=0.1)


@pytest.mark.parametrize(("passed", "failed"), [(0, 1), (10, 0), (27, 3)])
def test_cases_that_pass_or_fail_get_the_exact_binomial_interval(passed, failed):
    exact = stats.binomtest(passed, passed + failed).proportion_ci()
    assert rate_interval([1] * passed + [0] * failed) == pytest.approx(list(exact))


def test_nothing_is_said_of_no_cases():
    assert (rate_interval([]), latency([])) == (None, None)
    assert (compare([])["verdict"], compare([])["interval"]) == ("too_few", None)


def test_latency_is_the_median_and_the_95th_percentile():
    assert latency(range(100, -1, -1)) == {"median": 50, "p95": 95}


def test_a_drop_among_ten_thousand_cases_is_found():
    pairs = [(index % 11 / 10, index % 7 / 10) for index in range(10_000)]
    assert compare(pairs)["verdict"] == "worse"


@pytest.fixture(scope="module")
def equal_versions():
    """Few trials of many settings, so they are judged in groups. The benchmark has more of each."""
    settings = product(POPULATIONS, (5, 30, 100, 300), (1, 3, 10))
    return {(name, *rest): simulate(POPULATIONS[name], *rest, 60) for name, *rest in settings}


def mean_of(results, finding, having):
    """Over the settings with this population, size or number of repeats."""
    return fmean(found[finding] for setting, found in results.items() if having in setting)


@pytest.mark.parametrize("having", [*POPULATIONS, 5, 30, 100, 300, 1, 3, 10])
def test_equal_versions_are_seldom_called_different(equal_versions, having):
    # 5%, and a standard error of the 720 trials that the smallest group has.
    assert mean_of(equal_versions, "different", having) <= 0.058
    assert mean_of(equal_versions, "rate covered", having) >= 0.942
    assert mean_of(equal_versions, "difference covered", having) >= 0.942
    assert mean_of(equal_versions, "contradiction", having) == 0


@pytest.mark.parametrize("having", ["version effects", "identical repeats", 10])
def test_a_test_over_runs_fails_the_same_simulation(equal_versions, having):
    assert mean_of(equal_versions, "different by runs", having) > 0.1


@pytest.mark.parametrize(("cases", "repeats", "drop"), [(40, 1, 0.4), (80, 3, 0.2)])
def test_a_worse_version_is_found(cases, repeats, drop):
    found = simulate(POPULATIONS["mixed difficulty"], cases, repeats, 200, drop)
    assert found["worse"] >= 0.85
    assert found["same"] <= 0.03
    assert found["difference covered"] >= 0.93
