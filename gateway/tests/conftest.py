"""One gateway on SQLite serves all tests that leave it running. Each has inputs of its own."""

import pytest
from support.bank import running_bank, write_bank
from support.gateway import Site
from support.scribe import running_scribe, write_scribe

CALLERS = ("alice", "bob", "hasty", "busy", "greedy")


@pytest.fixture(scope="session")
def bank():
    with running_bank() as bank:
        yield bank


@pytest.fixture(scope="session")
def scribe():
    with running_scribe() as scribe:
        yield scribe


@pytest.fixture(scope="session")
def site(bank, scribe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    usual = bank.settings(*CALLERS)
    settings = {
        "workflows": {
            "bank": usual,
            "branch": usual,
            "discreet": usual,
            "retiring": usual,
            "payroll": {"env": usual["env"]},
            "audited": {**usual, "keep_content": True},
            "scribe": scribe.settings(),
            "chatty": scribe.settings(),
            "rerouted": {**usual, "caller_env": {"alice": {"TWINCAST_REROUTE": "a=b"}}},
            "endless": {"keep_content": True},
        },
        "limits": {
            "requests_per_minute": 100_000,
            "callers": {
                "hasty": {"requests_per_minute": 2},
                "busy": {"concurrent_runs": 1},
                "greedy": {"sessions": 2, "concurrent_runs": 2, "memory_mib": 1},
                "modest": {"memory_mib": 30},
            },
        },
    }
    site = Site(folder, settings)
    for name in ("bank", "audited"):
        site.deploy(write_bank(folder / name, name=name))
    site.deploy(write_scribe(folder / "scribe"))
    return site


@pytest.fixture(scope="session")
def gateway(site):
    # The gateway's own environment has all that a workflow could ask for.
    env = {"LLM_URL": "http://llm.invalid", "LLM_KEY": "the-gateways-own", "ACCOUNT_KEY": "its-own"}
    with site.serving("--metrics", "127.0.0.1:0", env=env) as gateway:
        yield gateway


@pytest.fixture(scope="session")
def alice(site, gateway):
    return gateway.caller(site.token("alice", "bank", "audited"), "bank")


@pytest.fixture(scope="session")
def writer(site, gateway):
    return gateway.caller(site.token("alice", "scribe"), "scribe")


@pytest.fixture(scope="session")
def bob(site, gateway):
    return gateway.caller(site.token("bob", "bank"), "bank")
