"""MCP's messages, whichever way they travel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, Protocol, TypeAlias

from ...protocol.effects import McpReply
from ...protocol.files import File
from ...spec import McpCall
from ...values.fields import text_at, value_at
from ...values.json import Json, JsonError, canonical, equal, stringify_big_integers
from ...values.large_json import copying, parsing
from ...values.work import Work
from ...version import VERSION
from ..failure import Failure
from ..files import Files, from_base64, name_at
from ..http.message import Write
from ..pacing import in_turns
from ..secrets import Secrets

Era: TypeAlias = Literal["legacy", "modern"]
"""`legacy` MCP opens a session with `initialize`. `modern` MCP, from 2026-07-28, has none."""
Members: TypeAlias = dict[str, Json]

LONG_MESSAGE = 65_536
"""A message of more characters is read in turns."""

MODERN = "2026-07-28"
MODERN_META: Members = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientInfo": {"name": "twincast", "version": VERSION},
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Channel(Protocol):
    """A connection to one server. Once it has `ended`, only a new channel can reach that server."""

    ended: bool

    async def request(
        self, method: str, params: Members, headers: Mapping[str, str], write: Write | None = None
    ) -> Members:
        """Gives the result or raises `Failure`. Cancelling it tells the server to stop."""

    async def notify(self, method: str, params: Members, headers: Mapping[str, str]) -> None: ...

    async def close(self) -> None: ...


def write_message(members: Members) -> bytes:
    return canonical({"jsonrpc": "2.0", **members}).encode()


def read_message(text: str) -> Work[Members | None]:
    try:
        message = yield from parsing(text)
    except JsonError:
        return None
    return message if isinstance(message, dict) and message.get("jsonrpc") == "2.0" else None


def result_of(response: Members) -> Members:
    error, result = response.get("error"), response.get("result")
    if isinstance(error, dict):
        raise Failure("mcp_rejected", number=error.get("code"), message=error.get("message"))
    if not isinstance(result, dict):
        raise Failure("mcp_protocol")
    if result.get("resultType") == "input_required":
        raise Failure("mcp_input_required")
    return result


async def reply_of(
    result: Members, secrets: Secrets, files: Files | None, call: McpCall
) -> McpReply:
    """Without `files`, as in revision 1, the blocks that are not text are left out."""
    content = result.get("content")
    if not isinstance(content, list | None):
        raise Failure("mcp_protocol")
    said = [
        each for each in content or [] if not (call.get("files") and value_at(each, "resource"))
    ]
    text = "\n".join(text for text in map(_text_of, said) if text is not None)
    structured = await in_turns(copying(result.get("structuredContent"), stringify_big_integers))
    reply: McpReply = {
        "text": await in_turns(secrets.scrubbing(text)),
        "structured": await in_turns(secrets.scrubbing_json(structured)),
        "is_error": result.get("isError") is True,
    }
    if files is None or not (call.get("files") or (not text and structured is None)):
        return reply
    kept = [file for block in content or [] if (file := _file_of(block, files))]
    return {**reply, "files": kept} if kept else reply


def lock_mismatch(call: McpCall, tools: list[Members]) -> Failure | None:
    """How the server's tool differs from the one that was locked."""
    listed = next((tool for tool in tools if tool["name"] == call["tool"]), None)
    if listed is None:
        return Failure("mcp_tool_missing", tool=call["tool"])
    if not equal(listed["inputSchema"], call["listed_schema"]):
        return Failure("mcp_schema_changed", tool=call["tool"])
    return None


def _text_of(block: Json) -> str | None:
    """A file that a tool returns whole is text too. Images, sounds and links are not."""
    if isinstance(block, dict) and block.get("type") == "resource":
        block = block.get("resource")
    text = block.get("text") if isinstance(block, dict) else None
    return text if isinstance(text, str) else None


def _file_of(block: Json, files: Files) -> File | None:
    """An image, a sound or a resource."""
    resource = value_at(block, "resource")
    encoded = value_at(block, "data") or value_at(resource, "blob")
    data = text_at(resource, "text").encode() or from_base64(encoded)
    kind = text_at(block, "mimeType") or text_at(resource, "mimeType")
    return files.keep_reply(name_at(text_at(resource, "uri")), kind, data) if data else None
