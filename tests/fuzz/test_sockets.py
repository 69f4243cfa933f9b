"""A seeded slice of `./noxw -s fuzz`."""

import pytest

from fuzz.sockets.breakage import BREAKAGES
from fuzz.sockets.campaign import try_seeds
from twincast.verify.mock.shapes import Trait

# The last two live in an application.
SEEDS = (*range(9), 253, 282)
RUNS = 10


def test_the_installed_packages_agree_over_sockets_that_misbehave():
    tally = try_seeds(SEEDS, RUNS)

    if tally.findings:
        pytest.fail(str(tally.findings[0]), pytrace=False)
    wanted = {("wire", str(name)) for name in (*Trait, *BREAKAGES)} | {("tool status", "unknown")}
    wanted |= {("tool kind", "host"), ("body", "multipart"), ("deltas", "withdrawn")}
    wanted.add(("promise", "resumed from a text"))
    assert wanted - tally.census.keys() == set()
