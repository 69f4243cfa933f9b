"""The ways in which a user asks an installed package. Each returns the run's result."""

import asyncio
import json
import subprocess

from mcp import Client, StdioServerParameters

PATIENCE_SECONDS = 300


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


SURFACES = {"command": ask_by_command, "mcp": ask_by_mcp}
