"""A browser for each module that asks for one."""

import pytest

from services.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser
