"""The installed packages as MCP servers: with the official client, and line by line."""

import asyncio
import json
import signal
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from support.mcp_messages import request
from support.packages import ENGINES

CLIENT = {"name": "tests", "version": "1"}
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": CLIENT,
}


def notification(method, params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def call(arguments, meta=MODERN, number=1):
    params = {"name": "run_workflow", "arguments": arguments, "_meta": meta}
    return request("tools/call", params, number)


def initialize(server, version="2025-11-25"):
    params = {"protocolVersion": version, "capabilities": {}, "clientInfo": CLIENT}
    reply = server.ask(request("initialize", params, 0))
    server.send(notification("notifications/initialized", {}))
    return reply["result"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_runs_the_workflow(echo, model, mode):
    environment = {**echo.environment, "TWINCAST_CALLER": "ops", "PYTHONIOENCODING": "cp949"}
    program, *arguments = echo.argv
    parameters = StdioServerParameters(command=program, args=[*arguments, "mcp"], env=environment)

    async def converse():
        async with Client(parameters, mode=mode) as client:
            assert (client.protocol_version == "2026-07-28") == (mode == "auto")
            assert [tool.name for tool in (await client.list_tools()).tools] == ["run_workflow"]
            return await client.call_tool("run_workflow", {"input": "안녕 🎉", "session": "a"})

    result = asyncio.run(converse())
    assert (result.is_error, result.content[0].text) == (False, "안녕 🎉")
    assert model.requests[0][0]["x-team"] == "blue"
    by_command = echo.run("run", "안녕 🎉", "--json", "--caller", "ops", "--session", "a")
    assert result.structured_content == json.loads(by_command.stdout)


def test_a_host_may_probe_and_then_initialize_a_command_with_no_arguments(echo):
    server = echo.start()
    probed = server.ask(request("server/discover", {"_meta": MODERN}))
    assert "2026-07-28" in probed["result"]["supportedVersions"]
    opened = initialize(server, "2025-03-26")
    assert opened["protocolVersion"] == "2025-03-26"
    assert opened["serverInfo"] == {"name": "echo-desk", "version": "1.2.0"}
    assert server.ask(call({"input": "hi"}, {}))["result"]["content"][0]["text"] == "hi"


def test_the_listing_is_the_same_in_both_and_its_references_hold(command_of):
    servers = [command_of("ledger", name).start("mcp", env={"LLM_URL": ""}) for name in ENGINES]
    listing = request("tools/list", {"_meta": MODERN})
    python, node = (server.ask(listing)["result"]["tools"] for server in servers)
    assert python == node
    validator = jsonschema.Draft202012Validator(python[0]["inputSchema"])
    entry = {"amount": 1, "parts": [{"amount": 2}], "const": "a", "kind": {"$ref": "#/data"}}
    assert validator.is_valid({"input": entry, "session": "a"})
    assert not validator.is_valid({"input": {"parts": [{"amount": "2"}]}})
    assert not validator.is_valid({"input": {"const": 3}})
    assert not validator.is_valid(entry)


def test_bad_calls_get_the_same_answers_and_the_server_lives_on(command_of):
    causes = [
        ({}, 'the key "input"'),
        ({"input": {}, "caller": "root"}, "unknown key"),
        ({"input": {}, "session": 1}, '"session" must be a string'),
        ({"input": "text"}, "invalid_input: "),
        ({"input": {"parts": [{"amount": 2**53 + 1}]}}, "big integer"),
    ]
    servers = [command_of("ledger", name).start("mcp") for name in ENGINES]
    for server in servers:
        initialize(server)
        unknown = server.ask(request("tools/call", {"name": "other", "arguments": {}}))
        assert unknown["error"]["code"] == -32602
    for arguments, cause in causes:
        python, node = (server.ask(call(arguments, {}))["result"] for server in servers)
        assert python == node
        assert python["isError"]
        assert cause in python["content"][0]["text"]


def test_values_that_json_rpc_cannot_carry_arrive_as_text(ledger, model):
    server = ledger.start("mcp")
    result = server.ask(call({"input": {"note": "cut \ud83c"}}))["result"]
    assert result["structuredContent"]["final_output"] == {"note": "cut \ufffd"}
    model.answer = '{"amount": 9007199254740993}'
    result = server.ask(call({"input": {}}))["result"]
    assert result["structuredContent"]["final_output"] == {"amount": "9007199254740993"}
    assert result["content"][0]["text"] == '{"amount":9007199254740993}'


def test_missing_variables_are_named_in_an_error_result(echo):
    server = echo.start("mcp", env={"LLM_URL": "", "TEAM": "${TEAM}"})
    result = server.ask(call({"input": "hi"}))["result"]
    assert result["isError"]
    assert all(name in result["content"][0]["text"] for name in ("LLM_URL", "TEAM"))


def test_progress_follows_events_and_goes_on_while_the_model_is_silent(command_of, model):
    """The one test that waits for a heartbeat, so the engines wait together."""
    servers = [command_of("echo", name).start("mcp") for name in ENGINES]
    for server in servers:
        server.send(call({"input": "hold"}, {**MODERN, "progressToken": "token"}))
    reports = {server: [] for server in servers}
    for server, seen in reports.items():
        while [report["message"] for report in seen[-2:]] != ["stage model"] * 2:
            seen.append(server.receive()["params"])
    model.release.set()
    for server, seen in reports.items():
        while "result" not in (message := server.receive()):
            seen.append(message["params"])
        assert [report["progress"] for report in seen] == list(range(1, len(seen) + 1))
        assert {report["progressToken"] for report in seen} == {"token"}
    python, node = (
        list(dict.fromkeys(report["message"] for report in seen)) for seen in reports.values()
    )
    assert python == node
    assert "answer 1: accepted" in python


@pytest.mark.parametrize("meta", [MODERN, {}], ids=["modern", "legacy"])
def test_cancelling_drops_the_request_to_the_model(echo, model, meta):
    server = echo.start("mcp")
    if not meta:
        initialize(server)
    server.send(call({"input": "hold"}, meta))
    model.next_arrival()
    server.send(notification("notifications/cancelled", {"requestId": 1}))
    assert model.next_dropped() == "hold"
    reply = server.ask(call({"input": "hi"}, meta, 2))
    assert (reply["id"], reply["result"]["isError"]) == (2, False)


@pytest.mark.parametrize("ending", ["end of input", "signal"])
def test_the_server_exits_without_waiting_for_its_runs(echo, model, ending):
    if ending == "signal" and sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    server = echo.start("mcp")
    server.send(call({"input": "hold"}))
    model.next_arrival()
    if ending == "signal":
        server.process.send_signal(signal.SIGTERM)
    else:
        server.process.stdin.close()
    assert server.wait() == (0, b"")
