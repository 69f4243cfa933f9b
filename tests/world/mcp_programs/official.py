"""The official SDK's server over Streamable HTTP, in both eras, on a thread of the test."""

import socket
import threading
from contextlib import contextmanager

import mcp_types
import uvicorn
from mcp.server.lowlevel import Server

SCHEMA = {"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}


async def list_tools(context, params):
    return mcp_types.ListToolsResult(tools=[mcp_types.Tool(name="headers", input_schema=SCHEMA)])


async def call_tool(context, params):
    return mcp_types.CallToolResult(content=[], structured_content=dict(context.request.headers))


@contextmanager
def serving():
    app = Server("official", on_list_tools=list_tools, on_call_tool=call_tool).streamable_http_app()
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join()
