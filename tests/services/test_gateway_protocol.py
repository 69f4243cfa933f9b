"""The gateway before MCP's own suite and Inspector, and with every shared scenario."""

import asyncio
import re
import socket
import socketserver
import threading
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import wraps
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from support.gateway import Site
from support.golden import read_golden, shared_workflows
from support.packages import WORKFLOWS
from support.remote import Endpoint, check_scenarios, over_http, through_relay

from services.conformance import SCENARIOS, call_with_inspector, check_scenario
from twincast.snapshot import load_snapshot
from twincast.verify.mock.server import MockServer
from twincast.verify.scenario.load import load_scenarios
from twincast_gateway.runs.sandbox import child_servers
from twincast_runtime.host import UsageError
from twincast_runtime.protocol.wording import Wording
from twincast_runtime.spec import host_functions
from twincast_runtime.world.mcp.launch import plan_launch

JUDGE = WORKFLOWS / "judge"
PLAYED = "accepted-at-once"


@pytest.fixture(scope="module")
def hosting(tmp_path_factory):
    """Deploys a workflow on the one gateway, and gives the `serve` of `check_scenarios`."""
    site = Site(tmp_path_factory.mktemp("site"))
    with site.serving("--wait", "600") as gateway:

        def host(frozen):
            site.deploy(frozen)
            spec, name = frozen.spec, frozen.spec["name"]

            @contextmanager
            def serve(variables=None, caller=None):
                # A gateway has no nameless caller, so this one is named as a package would say.
                caller = caller or Wording(spec).say("anonymous")
                workflows = {name: settings_for(spec, variables or {}, caller)}
                limits = {"requests_per_minute": 100_000}
                gateway.reconfigured({"workflows": workflows, "limits": limits})
                yield Endpoint(f"{gateway.url}/w/{name}/mcp", site.token(caller, name))

            return serve

        yield host


def settings_for(spec, variables, caller):
    own = {variable["name"] for variable in spec["variables"] if variable["scope"] == "caller"}
    values = {name: value.replace("${", "$${") for name, value in variables.items()}
    launches = [plan_launch(server, variables, {}, False) for server in child_servers(spec)]
    return {
        "env": {name: value for name, value in values.items() if name not in own},
        "caller_env": {caller: {name: value for name, value in values.items() if name in own}},
        "commands": [{"command": command, "env": list(env)} for command, env in launches],
    }


def cancelling_by_id(connect):
    """A 2026-07-28 client cancels by hanging up, which a run at the gateway survives."""

    @wraps(connect)
    @asynccontextmanager
    async def connected(endpoint, era, **options):
        async with connect(endpoint, era, **options) as client:

            async def call_tool(name, arguments):
                first = asyncio.get_running_loop().create_future()

                async def progressed(count, total, message):
                    if not first.done():
                        first.set_result(message.removeprefix("run_id "))

                call = asyncio.create_task(
                    client.call_tool(name, arguments, progress_callback=progressed)
                )
                try:
                    return await asyncio.shield(call)
                except asyncio.CancelledError:
                    await client.call_tool(name, {"run_id": await first, "cancel": True})
                    assert (await call).structured_content["stop_reason"] == "cancelled"
                    raise

            yield client if era == "legacy" else SimpleNamespace(call_tool=call_tool)

    return connected


@contextmanager
def adding_token(endpoint):
    """The suite sends no token. This puts one after each request line, and changes nothing else."""
    target = urlsplit(endpoint.url)
    header = f"authorization: Bearer {endpoint.token}\r\n".encode()

    def copy(source, sink, change):
        with suppress(OSError):
            while chunk := source.recv(65536):
                sink.sendall(change(chunk))
            sink.shutdown(socket.SHUT_WR)

    def signed(chunk):
        return re.sub(rb" HTTP/1\.1\r\n", lambda found: found[0] + header, chunk)

    class Pipe(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((target.hostname, target.port)) as gateway:
                arguments = (self.request, gateway, signed)
                threading.Thread(target=copy, args=arguments, daemon=True).start()
                copy(gateway, self.request, bytes)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Pipe) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}{target.path}"
        server.shutdown()


@pytest.fixture(scope="module")
def url(hosting):
    with hosting(load_snapshot(JUDGE))() as endpoint, adding_token(endpoint) as url:
        yield url


@pytest.mark.parametrize(("revision", "scenario"), SCENARIOS)
def test_the_official_scenario_passes(url, revision, scenario):
    print(check_scenario(url, revision, scenario), "checks passed")


def test_the_inspector_runs_the_workflow_in_both_eras(hosting):
    frozen = load_snapshot(JUDGE)
    scenario = load_scenarios(frozen.spec, JUDGE / "scenarios")[PLAYED]
    recorded = read_golden(JUDGE)["scenarios"][PLAYED]
    with MockServer(frozen.spec) as mock, hosting(frozen)(mock.variables(scenario)) as (url, token):
        for era in ("modern", "legacy"):
            with mock.play(scenario):
                result = call_with_inspector(url, era, {"input": scenario.input}, token)
            assert result["structuredContent"].items() >= recorded.items()


@pytest.mark.parametrize("folder", shared_workflows(), ids=lambda path: path.name)
def test_results_and_trace_digests_are_the_recorded_ones_unless_deploy_refuses(hosting, folder):
    frozen = load_snapshot(folder)
    if functions := host_functions(frozen.spec):
        with pytest.raises(UsageError, match=", ".join(functions)):
            hosting(frozen)
        return
    connections = map(cancelling_by_id, (over_http, through_relay))
    played = check_scenarios(folder, hosting(frozen), *connections, every_era=False)
    print(played, "plays")
    assert played
