"""The ways in which a user asks an installed package. Each returns the run's result or events."""

import asyncio
import json
import subprocess

from mcp import Client, StdioServerParameters

PATIENCE_SECONDS = 300

_STREAM_IN_PYTHON = """
import importlib, json, sys, time
for event in importlib.import_module(sys.argv[1]).stream(sys.argv[2]):
    print(json.dumps({**event, "at": time.monotonic()}))
"""
_STREAM_IN_NODE = """
const { stream } = await import(process.argv[1]);
for await (const event of stream(process.argv[2])) {
  console.log(JSON.stringify({ ...event, at: performance.now() / 1000 }));
}
"""


def ask_by_command(installed, engine, question, variables, *options):
    finished = subprocess.run(
        [*installed.command(engine), "run", question, "--json", *options],
        env=installed.environment(variables),
        cwd=installed.workdir,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return json.loads(finished.stdout)


def ask_by_mcp(installed, engine, question, variables):
    program, *arguments = installed.command(engine)
    server = StdioServerParameters(
        command=program,
        args=[*arguments, "mcp"],
        env=installed.environment(variables),
        cwd=installed.workdir,
    )

    async def call():
        async with asyncio.timeout(PATIENCE_SECONDS), Client(server) as client:
            return await client.call_tool("run_workflow", {"input": question})

    reply = asyncio.run(call())
    assert not reply.is_error, reply
    assert [block.text for block in reply.content] == [reply.structured_content["final_output"]]
    return reply.structured_content


def ask_by_stream(installed, engine, question, variables):
    """The events of `stream`, each with the second `at` which the program got it."""
    names = installed.package
    command = {
        "python": [installed.python, "-c", _STREAM_IN_PYTHON, names["module"]],
        "node": [installed.node, "--input-type=module", "--eval", _STREAM_IN_NODE, names["npm"]],
    }[engine]
    output = subprocess.check_output(
        [*command, question],
        env=installed.environment(variables),
        cwd=installed.npm_prefix,
        timeout=PATIENCE_SECONDS,
    )
    return [json.loads(line) for line in output.splitlines()]


SURFACES = {"command": ask_by_command, "mcp": ask_by_mcp}
