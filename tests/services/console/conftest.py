"""A test that uses `gateway` runs on both deployments, and each time has a person of its own."""

from contextlib import ExitStack

import pytest

from services.console.deployment import Deployment
from services.console.visits import visiting


@pytest.fixture(scope="session")
def alone(tmp_path_factory):
    with ExitStack() as stack:
        yield Deployment(stack, tmp_path_factory.mktemp("alone"), is_cluster=False)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Deployment(stack, tmp_path_factory.mktemp("cluster"), is_cluster=True)


@pytest.fixture(params=["alone", "cluster"])
def gateway(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def person(gateway):
    return next(gateway.people)


@pytest.fixture
def page(browser, gateway, person):
    with visiting(browser, "about:blank") as page:
        gateway.open_as(page, person, gateway.console)
        yield page


@pytest.fixture
def another_tab(page, gateway, person):
    """Opens the page's address in a second tab."""

    def open_tab(name=person):
        tab = page.context.new_page()
        gateway.open_as(tab, name, page.url)
        return tab

    return open_tab
