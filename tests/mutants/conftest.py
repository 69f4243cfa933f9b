import pytest

from mutants.cache import Cache
from mutants.population import node_bundle


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("mutants"))


@pytest.fixture(scope="session")
def plain_bundle(scratch):
    """The Node engine with no mutant in it, for which Stryker need not be installed."""
    return node_bundle(scratch, with_mutants=False)
