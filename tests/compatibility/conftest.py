"""Every test runs once for each release that has samples."""

import pytest
from support.packages import ENGINES

from compatibility.samples import RELEASES, VERSIONS, Samples


@pytest.fixture(scope="session", params=VERSIONS)
def samples(request):
    return Samples(RELEASES / request.param)


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param
