"""The headers in which a modern request repeats parts of its body, for routers to read."""

from __future__ import annotations

import re
from binascii import b2a_base64

from ...values.fields import members_at, text_at, value_at
from ...values.json import Json
from ...values.template import as_text
from .protocol import MODERN

_PLAIN = re.compile(r"(?! |=\?base64\?)[ -~]*(?<! )")


def modern_headers(method: str, name: str) -> dict[str, str]:
    headers = {"mcp-protocol-version": MODERN, "mcp-method": method}
    return {**headers, "mcp-name": _header_value(name)} if name else headers


def argument_headers(schema: Json, value: Json) -> dict[str, str]:
    """The arguments whose schema has `x-mcp-header`. `lock` has checked those names."""
    if value is None or isinstance(value, list):
        return {}
    if not isinstance(value, dict):
        name = text_at(schema, "x-mcp-header").lower()
        return {f"mcp-param-{name}": _header_value(as_text(value))} if name else {}
    headers: dict[str, str] = {}
    for key, inner in members_at(schema, "properties").items():
        headers |= argument_headers(inner, value_at(value, key))
    return headers


def _header_value(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return f"=?base64?{b2a_base64(text.encode(), newline=False).decode()}?="
