"""The least that the Python SDK needs to list one tool over stdio."""

import asyncio

import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server


async def list_tools(context, params):
    tool = types.Tool(name="run_workflow", input_schema={"type": "object"})
    return types.ListToolsResult(tools=[tool])


async def serve():
    server = Server("bare", on_list_tools=list_tools)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


asyncio.run(serve())
