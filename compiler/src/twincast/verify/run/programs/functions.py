"""Host functions that ask the mock server what to do.

This also runs beside an installed package, so it uses only the standard library.
"""

import asyncio
import json
import os
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module
from typing import Any


def lend(
    package: str, names: list[str], address: str | None = None
) -> dict[str, Callable[..., Awaitable[Any]]]:
    """The functions for the engine of `package`. The server is the one local address allowed."""
    # A wheel carries the engine under a name of its own.
    engine = import_module(package).UsageError.__module__.rpartition(".")[0]
    step = import_module(f"{engine}.world.functions").current_step.get
    address = address or os.environ["TWINCAST_ALLOW_LOCAL"]
    return {name: partial(_call, address, step, name) for name in names}


async def _call(address: str, step: Callable[[], str], name: str, /, **arguments: Any) -> Any:
    reply = await _ask(address, step(), name, arguments)
    if "error" in reply:
        raise RuntimeError(reply["error"])
    for *outer, last in reply["bytes"]:
        holder = reply
        for key in outer:
            holder = holder[key]
        holder[last] = b64decode(holder[last])
    return reply["value"]


async def _ask(address: str, step: str, name: str, arguments: Any) -> Any:
    body = json.dumps(arguments, default=lambda data: b64encode(data).decode())
    head = f"POST /{name} HTTP/1.0\r\ntwincast-step: {step}\r\ncontent-length: {len(body)}"
    host, _, port = address.rpartition(":")
    reader, writer = await asyncio.open_connection(host, int(port))
    try:
        writer.write(f"{head}\r\n\r\n{body}".encode())
        return json.loads((await reader.read()).partition(b"\r\n\r\n")[2])
    finally:
        writer.close()
