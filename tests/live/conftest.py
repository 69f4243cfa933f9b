"""The real services that live tests ask, each started once, and the installed example."""

import secrets
import sys
from pathlib import Path

import pytest
from services.local_model import local_model
from services.programs import SetupError
from services.servers import HOST, accepts_connections, free_port, serving
from support.packages import installed_packages

EXAMPLE = Path(__file__).parents[2] / "examples" / "support-desk"


@pytest.fixture(scope="session")
def model_url():
    try:
        with local_model() as url:
            yield url
    except SetupError as error:
        pytest.exit(str(error), returncode=1)


@pytest.fixture(scope="session")
def support_desk():
    return installed_packages(EXAMPLE).installed


@pytest.fixture
def orders_api():
    """A fresh orders API: the variables that reach it, and a function that returns its log."""
    port = free_port()
    token = {"ORDERS_TOKEN": secrets.token_urlsafe()}
    command = [sys.executable, EXAMPLE / "orders_api.py", "--port", str(port)]
    with serving(
        "orders_api.py", command, ready=lambda: accepts_connections(port), env=token
    ) as log:
        address = f"{HOST}:{port}"
        yield {**token, "ORDERS_URL": f"http://{address}", "TWINCAST_ALLOW_LOCAL": address}, log
