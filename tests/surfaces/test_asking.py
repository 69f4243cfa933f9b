"""How a person is asked for an approval: on a terminal, and by MCP elicitation in both eras."""

import asyncio
import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ElicitResult

QUESTION = 'Allow the call of say with {"input":"hi"}?'
MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}},
}
needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty.")


@pytest.fixture
def gated(command_of, engine, tmp_path):
    command = command_of("gated", engine)
    command.environment["TWINCAST_STATE_DIR"] = str(tmp_path / "state")
    return command


def journals(command):
    return list(Path(command.environment["TWINCAST_STATE_DIR"]).rglob("*.jsonl"))


def on_a_terminal(command, arguments, answers):
    """Types each answer at the next prompt. Gives the exit code, the output and the screen."""
    keyboard, terminal = os.openpty()
    streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
    argv = [*command.argv, *arguments]
    with subprocess.Popen(argv, env=command.environment, **streams) as process:
        screen = b""
        try:
            for answer in answers:
                seen = len(screen)
                while not screen[seen:].endswith((b"[y/N] ", b"y or n: ")):
                    assert select.select([keyboard], [], [], 60)[0], screen
                    screen += os.read(keyboard, 4096)
                os.write(keyboard, answer)
            output = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    while select.select([keyboard], [], [], 0)[0]:
        screen += os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    return process.returncode, output.decode(), screen.decode()


@needs_terminal
def test_a_terminal_shows_the_events_and_asks_until_it_understands(gated):
    code, output, screen = on_a_terminal(gated, ["run", "hi"], [b"perhaps\n", b" YES\n", b"\n"])
    assert (code, output) == (0, "hi, denied\n")
    assert f"{QUESTION} [y/N] " in screen
    lines = [line for line in screen.splitlines() if line.startswith("· ")]
    assert lines[:5] == [
        "· node one",
        "· guards[0]: approve",
        "· calling say",
        "· stage model",
        "· answer 1: accepted",
    ]


@needs_terminal
def test_the_end_of_input_pauses_and_resume_asks_again(gated, model):
    code, _, screen = on_a_terminal(gated, ["run", "hi\x1b[2J\u202e"], [b"\x04"])
    (journal,) = journals(gated)
    assert (code, model.requests) == (3, [])
    assert f"Journal: {journal}" in screen
    assert "\x1b" not in screen and "\u202e" not in screen
    code, output, _ = on_a_terminal(gated, ["resume", str(journal)], [b"n\n", b"y\n"])
    assert (code, output) == (0, "denied, after denied\n")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_mcp_client_is_asked_for_each_call_and_may_put_it_off(gated, mode):
    program, *arguments = gated.argv
    server = StdioServerParameters(command=program, args=[*arguments, "mcp"], env=gated.environment)
    actions, asked = ["accept", "decline", "cancel"], []

    async def elicited(_, params):
        asked.append(params.message)
        action = actions.pop(0)
        return ElicitResult(action=action, content={} if action == "accept" else None)

    async def converse():
        async with Client(server, mode=mode, elicitation_callback=elicited) as client:
            answered = await client.call_tool("run_workflow", {"input": "hi"})
            assert journals(gated) == []
            return answered, await client.call_tool("run_workflow", {"input": "hi"})

    answered, put_off = asyncio.run(converse())
    assert asked == [QUESTION, QUESTION.replace('"hi"', '"after hi"'), QUESTION]
    assert answered.content[0].text == "hi, denied"
    assert put_off.structured_content["stop_reason"] == "approval_required"
    assert [Path(put_off.structured_content["pending"]["journal"])] == journals(gated)


def test_a_request_state_approves_one_call_once_and_only_as_it_was_issued(gated, model):
    server = gated.start("mcp")

    def call(text, state=None, meta=MODERN):
        params = {"name": "run_workflow", "arguments": {"input": text}, "_meta": meta}
        if state:
            params |= {"requestState": state, "inputResponses": {"approval": {"action": "accept"}}}
        server.send({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        return server.receive()["result"]

    def is_refused(result):
        return result["isError"] and "Nothing was approved" in result["content"][0]["text"]

    state = call("hi")["requestState"]
    assert is_refused(call("something else", state))
    assert is_refused(call("hi", f"{state[:-1]}é"))
    assert model.requests == []
    assert call("hi", state)["resultType"] == "input_required"
    assert is_refused(call("hi", state))
    assert len(model.requests) == 1

    incapable = {**MODERN, "io.modelcontextprotocol/clientCapabilities": {}}
    result = call("hi", meta=incapable)["structuredContent"]
    assert json.dumps(result["pending"]["args"]) == '{"input": "hi"}'
