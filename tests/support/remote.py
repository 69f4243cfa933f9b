"""Servers that speak MCP over HTTP, the installed relay, and scenarios played through them.

Any server can be held to a shared workflow's recorded results. Give `check_scenarios` a function
that starts it with a run's variables, and yields its `Endpoint`:

    check_scenarios(WORKFLOWS / "judge", serving_package(packages, "node"), over_http)
"""

import asyncio
import atexit
import functools
import itertools
import re
import shutil
import subprocess
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from support.golden import read_golden
from twincast.emit.tarball import engine_tarball
from twincast.snapshot import load_snapshot
from twincast.verify.run.cases import cases_of
from twincast.verify.run.programs import tools_option
from twincast.verify.run.route_run import run_route
from twincast.verify.run.routes.mcp import McpRoute, is_beyond_mcp
from twincast.verify.run.routes.route import MOST_APPROVALS
from twincast.verify.scenario.load import load_scenarios
from twincast_runtime.values.json import stringify_big_integers

ERAS = ("2026-07-28", "legacy")
TOKEN = "token-for-the-tests"
PATIENCE = 90


class Endpoint(NamedTuple):
    url: str
    token: str | None = None


def announced_url(process):
    """The URL from the first line that `mcp --http` writes on standard error."""
    line = process.stderr.readline().decode()
    found = re.fullmatch(r"Serving \S+ at (http://\S+/mcp) .+\n", line)
    assert found, line + process.stderr.read().decode()
    return found[1]


def serving_package(packages, engine, token=TOKEN):
    @contextmanager
    def serve(variables=None, caller=None):
        settings = {"TWINCAST_TOKEN": token or "", "TWINCAST_CALLER": caller or ""}
        with (
            tools_option(packages.frozen.spec, engine) as tools,
            subprocess.Popen(
                [*packages.installed.command(engine), "mcp", "--http", "127.0.0.1:0", *tools],
                env=packages.installed.environment({**(variables or {}), **settings}),
                cwd=packages.installed.workdir,
                stderr=subprocess.PIPE,
            ) as process,
        ):
            try:
                yield Endpoint(announced_url(process), token)
                process.terminate()
                errors = process.communicate(timeout=PATIENCE)[1]
                # A host function that raises is reported, and nothing else may be.
                assert not errors or (tools and b"The function " in errors.splitlines()[0]), errors
            finally:
                process.kill()

    return serve


@functools.cache
def installed_engine():
    """The npm prefix in which the engine's own tarball is installed, and nothing else."""
    prefix = Path(tempfile.mkdtemp(prefix="twincast-relay-"))
    atexit.register(shutil.rmtree, prefix, ignore_errors=True)
    name, content = engine_tarball()
    (prefix / name).write_bytes(content)
    options = ["--offline", "--no-audit", "--no-fund", "--prefix", prefix]
    install = [shutil.which("npm"), "install", *options, prefix / name]
    subprocess.run(install, check=True, capture_output=True)
    return prefix


def engine_command():
    return shutil.which("twincast-runtime", path=installed_engine() / "node_modules" / ".bin")


@asynccontextmanager
async def over_http(endpoint, era, **options):
    headers = {"authorization": f"Bearer {endpoint.token}"} if endpoint.token else {}
    async with httpx2.AsyncClient(headers=headers, timeout=PATIENCE, trust_env=False) as http:
        transport = streamable_http_client(endpoint.url, http_client=http)
        async with Client(transport, mode=era, **options) as client:
            yield client


def through_relay(endpoint, era, **options):
    relay = StdioServerParameters(
        command=engine_command(),
        args=["relay", endpoint.url],
        env={"TWINCAST_TOKEN": endpoint.token or ""},
    )
    return Client(stdio_client(relay), mode=era, **options)


class RemoteRoute(McpRoute):
    """One server for the cases that can share it. A case's number picks one of the `ways`."""

    def __init__(self, spec, serve, ways):
        self.name = "remote"
        self._spec = spec
        self._serve = serve
        self._ways = ways

    def sharing(self, case):
        return case.scenario.caller

    @asynccontextmanager
    async def start(self, case, variables, stderr):
        options = {
            "elicitation_callback": self._elicited,
            "input_required_max_rounds": MOST_APPROVALS,
        }
        async with AsyncExitStack() as stack:
            endpoint = stack.enter_context(self._serve(variables, case.scenario.caller))
            clients = [
                await stack.enter_async_context(connect(endpoint, era, **options))
                for connect, era in self._ways
            ]
            yield lambda case, *rest: self._ask(clients[case.number % len(clients)], case, *rest)


def check_scenarios(folder, serve, *connections, every_era=True):
    """Plays every scenario over each connection in each era, and returns how many were played.

    Without `every_era`, two connections take one era each, at half the cost.

    `serve(variables, caller)` is a context manager that yields an `Endpoint`. A connection is
    `over_http` or `through_relay`.
    """
    spec = load_snapshot(folder).spec
    scenarios = load_scenarios(spec, folder / "scenarios")
    # MCP has no `history` and no `state`.
    scenarios = {name: each for name, each in scenarios.items() if not each.needs_the_api()}
    ways = list((itertools.product if every_era else zip)(connections, ERAS))
    plays = {
        f"{name} ({connect.__name__}, {era})": name for name in scenarios for connect, era in ways
    }
    cases = cases_of(spec, {play: scenarios[name] for play, name in plays.items()}, scripted=())
    observations = asyncio.run(run_route(spec, RemoteRoute(spec, serve, ways), cases, PATIENCE))
    problems = {
        play: observation.problems
        for play, observation in observations.items()
        if observation.problems
    }
    assert not problems, problems
    recorded = stringify_big_integers(read_golden(folder)["scenarios"])
    for play, name in plays.items():
        result, expected = observations[play].result, recorded[name]
        # The route has checked these two kinds itself, since MCP gives them no result.
        if expected["stop_reason"] == "cancelled" or is_beyond_mcp(scenarios[name].input):
            assert result is None, play
        else:
            assert result.items() >= expected.items(), (play, result, expected)
    return len(plays)
