"""Both engines as processes that call code, with the interpreters loaded."""

import pytest
from support.code_calls import TRIVIAL, Driver, driver_command


@pytest.fixture(scope="session")
def commands(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    return {engine: driver_command(engine, folder) for engine in ("python", "node")}


@pytest.fixture(scope="session")
def drivers(commands, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    with (
        Driver(commands["python"], folder / "python") as python,
        Driver(commands["node"], folder / "node") as node,
    ):
        for each in (python, node):
            each.timed(*TRIVIAL.values())
            each.errors()
        yield {"python": python, "node": node}


@pytest.fixture(params=["python", "node"])
def driver(request, drivers):
    """Whatever it writes to standard error, the test must ask for."""
    yield drivers[request.param]
    assert drivers[request.param].errors() == ""
