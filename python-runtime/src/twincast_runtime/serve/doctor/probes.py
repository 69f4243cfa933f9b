"""The checks of `doctor` that leave the process or start an interpreter. None calls a tool."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from ...protocol.effects import Fault, fault
from ...protocol.wording import Wording
from ...spec import Delivery, Language, McpCall, TextTemplate
from ...values.url import Origin, Url, parse_url
from ...world.connections import Connections
from ...world.failure import Failure
from ...world.http.message import Message
from ...world.http.routes import Route
from ...world.mcp.protocol import lock_mismatch
from ...world.mcp.reroute import find_reroute
from ...world.secrets import Secrets
from ...world.variables import fill
from .targets import Endpoint

_PROBE_SECONDS = 10
_PROBE_BYTES = 64 * 1024
_ANSWERED = ("too_large", "undecodable")
_WHOLE_ORIGIN = re.compile(r"[^/]*//[^/]+/")


class Finding(NamedTuple):
    """What one check found."""

    status: Literal["ok", "failed", "skipped"]
    kind: Literal["variable", "settings", "endpoint", "mcp", "interpreter"]
    name: str
    message: str


class Probes:
    """Tries to reach endpoints and MCP servers, and to start interpreters.

    `absent` names the variables that a run needs and that have no usable value here.
    """

    def __init__(
        self,
        connections: Connections,
        values: Mapping[str, str],
        absent: set[str],
        secrets: Secrets,
        wording: Wording,
    ) -> None:
        self._connections = connections
        self._values = values
        self._absent = absent
        self._secrets = secrets
        self._wording = wording
        self._origin_probes: dict[str, asyncio.Task[Fault | None]] = {}

    async def endpoint(self, endpoint: Endpoint) -> Finding:
        name = endpoint.name
        if endpoint.delivery["reach"] == "public":
            return Finding("skipped", "endpoint", name, "Each run chooses the address.")
        address = _known_address(endpoint.url, self._values)
        if address is None:
            return Finding("skipped", "endpoint", name, "Its address needs a variable.")
        url = parse_url(address)
        if url is None:
            return Finding("failed", "endpoint", name, self._say(fault("address_invalid")))
        return await self._reach(name, url.origin, endpoint.delivery)

    async def server(self, calls: list[McpCall]) -> Finding:
        first = calls[0]
        server, delivery = first["server"], first["delivery"]
        name = delivery["source"]
        if reroute := find_reroute(self._connections.http, {**first, "source": name}):
            return await self._reach(name, *reroute)
        if needed := sorted(_variables_in([server, delivery]) & self._absent):
            return Finding("skipped", "mcp", name, f"It needs {', '.join(needed)}.")
        try:
            _, tools = await self._connections.mcp().list_tools(
                server, delivery, self._values, self._secrets, None, first["era"]
            )
        except Failure as failure:
            return Finding("failed", "mcp", name, self._say(failure.fault))
        changes = filter(None, (lock_mismatch(call, tools) for call in calls))
        if message := " ".join(self._say(change.fault) for change in changes):
            return Finding("failed", "mcp", name, message)
        return Finding("ok", "mcp", name, "Its tools are as they were locked.")

    async def interpreter(self, language: Language) -> Finding:
        """Starting one also leaves its compiled form in the cache, so that no run waits for it."""
        try:
            await self._connections.code().prepare(language)
        except Failure as failure:
            return Finding("failed", "interpreter", language, self._say(failure.fault))
        return Finding("ok", "interpreter", language, "It starts.")

    async def _reach(self, name: str, origin: Origin, delivery: Delivery) -> Finding:
        route = self._connections.http.routes.route(origin, delivery)
        key = repr((route.origin, delivery["reach"]))
        if key not in self._origin_probes:
            self._origin_probes[key] = asyncio.create_task(self._probe_origin(route))
        if problem := await self._origin_probes[key]:
            return Finding("failed", "endpoint", name, self._say(problem))
        return Finding("ok", "endpoint", name, "Reachable.")

    async def _probe_origin(self, route: Route) -> Fault | None:
        """Sends `OPTIONS /` with no credentials. Behind a proxy, connecting would prove nothing."""
        message = Message("OPTIONS", Url(route.origin, "/"), {}, None)
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                response = await self._connections.http.send(message, route, _PROBE_BYTES)
        except TimeoutError:
            return fault("timeout", seconds=_PROBE_SECONDS)
        except Failure as failure:
            return None if failure.fault["fault"] in _ANSWERED else failure.fault
        is_forwarded = route.proxy is not None and route.origin.scheme == "http"
        if is_forwarded and response.status in (407, 502, 503, 504):
            return fault("proxy_refused", status=response.status)
        return None

    def _say(self, problem: Fault) -> str:
        return self._wording.fault(problem)


def _known_address(url: TextTemplate, values: Mapping[str, str]) -> str | None:
    """The URL up to its first unknown part, unless that part could still change the origin."""
    address = ""
    for part in url["parts"]:
        piece = fill([part], values) if isinstance(part, str) or part["kind"] != "path" else None
        if piece is None:
            return address if _WHOLE_ORIGIN.match(address) else None
        address += piece
    return address


def _variables_in(value: object) -> set[str]:
    if isinstance(value, dict):
        is_variable = value.get("kind") == "variable"
        return {value["name"]} if is_variable else _variables_in(list(value.values()))
    items = value if isinstance(value, list | tuple) else []
    return {name for item in items for name in _variables_in(item)}
