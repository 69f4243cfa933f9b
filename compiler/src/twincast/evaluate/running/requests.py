"""The requests in a journal, as a person reads them and as `expect.requests` checks them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from twincast_runtime.host.effects import fill
from twincast_runtime.values.json import canonical

from ...verify.run.compare import show_body
from ..records import Request

_ORIGIN = re.compile(r"^(?:\$\{\w+\}|https?://[^/]*)")


def request_of(kind: str, request: Any, contents: Mapping[str, str]) -> Request:
    """What is no HTTP request has the form in which a scenario's server would receive it."""
    if kind == "mcp":
        request = {"name": request["tool"], "arguments": request["arguments"]}
    if kind not in ("model", "http"):
        body = canonical(request["arguments"] if kind == "host" else request)
        return Request(method="POST", target="/", headers={}, body=body)

    def text(wire: list[Any]) -> str:
        return fill(_with_names(wire), {}, dict(contents)) or ""

    path, query = _ORIGIN.sub("", text(request["url"])) or "/", text(request["query"])
    return Request(
        method=request["method"],
        target=f"{path}?{query}" if query else path,
        headers={name.lower(): text(value) for name, value in request["headers"]},
        body=show_body(text(request["body"] or []).encode(errors="surrogateescape")),
    )


def _with_names(wire: list[Any]) -> list[Any]:
    named: list[Any] = []
    for part in wire:
        match part:
            case {"kind": "variable", "name": name}:
                named.append(f"${{{name}}}")
            case {"kind": "fields", "fields": fields}:
                named.append({**part, "fields": [_with_names(field) for field in fields]})
            case _:
                named.append(part)
    return named
