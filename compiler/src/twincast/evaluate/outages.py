"""Tells a service that is down, or wrongly set up, from a workflow that asks it the wrong thing.

The lists are narrow on purpose. A prompt that is too long or a reply that is cut off is the fault
of a version, which must not leave the count by failing in that way.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

_NOT_REACHED = {
    "address_local",
    "address_refused",
    "behind_proxy",
    "certificate",
    "connection_lost",
    "mcp_command_missing",
    "mcp_exited",
    "mcp_session_lost",
    "mcp_start_failed",
    "proxy_refused",
    "timeout",
    "token_malformed",
    "token_refused",
    "token_unreachable",
    "unreachable",
}
_NO_MODELS_REPLY = {"broken_stream", "malformed_reply", "redirect", "undecodable"}
_SERVERS_ENDING = re.compile("abort|error|insufficient|timeout", re.IGNORECASE)

# A tool's 403, 404 and 500 often depend on the arguments, which the workflow chose.
_TOOL_STATUSES = {401, 429, 502, 503, 504}
_MODEL_STATUSES = {401, 402, 403, 404, 405, 408, 429, *range(500, 600)}


def is_outage(kind: str, reply: Mapping[str, Any]) -> bool:
    """Whether this reply, to an effect of this kind, says nothing about the workflow."""
    code = reply.get("fault")
    status = reply["detail"].get("status") if code == "status" else reply.get("status")
    if code == "provider_error":
        detail = reply["detail"]
        if detail.get("cause") == "ending":
            return _SERVERS_ENDING.search(detail["message"]) is not None
        return "transient" in detail
    if kind == "model":
        return code in _NOT_REACHED or code in _NO_MODELS_REPLY or status in _MODEL_STATUSES
    return code in _NOT_REACHED or status in _TOOL_STATUSES
