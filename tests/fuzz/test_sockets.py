"""A seeded slice of `./noxw -s fuzz`."""

import pytest

from fuzz.sockets.breakage import BREAKAGES
from fuzz.sockets.campaign import try_seeds
from twincast.verify.mock.shapes import Trait

SEEDS = range(12)
RUNS = 10


def test_the_installed_packages_agree_over_sockets_that_misbehave():
    tally = try_seeds(SEEDS, RUNS)

    if tally.findings:
        pytest.fail(str(tally.findings[0]), pytrace=False)
    wanted = {("wire", str(name)) for name in (*Trait, *BREAKAGES)} | {("tool status", "unknown")}
    assert wanted - tally.census.keys() == set()
