"""A call that `TWINCAST_REROUTE` sends elsewhere: one modern request, with no listing or SDK."""

from __future__ import annotations

import re
from binascii import b2a_base64

from ...protocol.effects import McpEffect
from ...spec import Delivery, McpCall
from ...values.url import Origin, Url
from ...version import VERSION
from ..http.client import HttpClient
from ..http.message import Message, Write
from .protocol import MODERN, MODERN_META, Members
from .remote import Remote

_NOWHERE = Origin("http", "", 0)


def find_reroute(http: HttpClient, call: McpCall) -> tuple[Origin, Delivery] | None:
    """Where the call is rerouted to, if anywhere. The tool's own name wins over its server's."""
    for source in (call["source"], call["delivery"]["source"]):
        delivery: Delivery = {**call["delivery"], "source": source}
        origin = http.routes.route(_NOWHERE, delivery).origin
        if origin != _NOWHERE:
            return origin, delivery
    return None


async def call_rerouted(
    http: HttpClient,
    origin: Origin,
    delivery: Delivery,
    effect: McpEffect,
    limit: int,
    write: Write | None,
) -> Members:
    """Sends the call there, without the real server's headers and credentials."""
    tool = effect.request["tool"]
    headers = {
        "user-agent": f"twincast/{VERSION}",
        "mcp-protocol-version": MODERN,
        "mcp-method": "tools/call",
        "mcp-name": _header_value(tool),
        "twincast-step": effect.step,
    }
    params: Members = {
        "name": tool,
        "arguments": effect.request["arguments"],
        "_meta": {**MODERN_META, "twincast/step": effect.step},
    }
    remote = Remote(http, Message("POST", Url(origin, "/mcp"), {}, None), delivery, limit)
    return await remote.request("tools/call", params, headers, write)


def _header_value(text: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_./-]+", text):
        return text
    return f"=?base64?{b2a_base64(text.encode(), newline=False).decode()}?="
