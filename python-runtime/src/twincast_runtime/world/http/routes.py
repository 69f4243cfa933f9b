"""Where a request goes: the operator's reroutes, proxies and opened loopback ports."""

from __future__ import annotations

import re
from binascii import b2a_base64
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from ...errors import UsageError
from ...snapshot import REVISION
from ...spec import Delivery
from ...values.url import Origin, parse_authority, parse_base
from ..failure import Failure
from ..variables import read_variable
from .address import Rule, check_host, contains, is_listed, parse_address, parse_network, zone

_PROXY = re.compile(r"([A-Za-z0-9]+://)?(?:(.*)@)?(.*)", re.DOTALL)


class Proxy(NamedTuple):
    origin: Origin
    authorization: str | None


class Route(NamedTuple):
    """How a request travels: its origin after any reroute, its proxy and its address rule."""

    origin: Origin
    proxy: Proxy | None
    rule: Rule


class _Opening(NamedTuple):
    """An entry of `TWINCAST_ALLOW_LOCAL`. `tool` is empty unless it names one with `hosts`."""

    tool: str
    host: str
    port: int


class Routes:
    """Chooses each request's route, from settings that it reads once."""

    def __init__(self, environ: Mapping[str, str], revision: int = REVISION) -> None:
        self._openings = _read_local(environ)
        self._revision = revision
        self._reroutes = _read_reroutes(environ)
        self._proxies = {scheme: _read_proxy(environ, scheme) for scheme in ("http", "https")}
        self._exemptions = _entries(environ, _spelling(environ, "no_proxy"))

    def route(self, declared: Origin, delivery: Delivery) -> Route:
        if delivery["reach"] == "public":
            return self._public_route(declared, delivery)
        rule = Rule(delivery["reach"], self._local([""]))
        origin = self._reroutes.get(delivery["source"], declared)
        return Route(origin, self._proxy(origin), rule)

    def credentials(self) -> list[str]:
        """What the proxies are sent, as their error pages might quote it."""
        return [
            proxy.authorization for proxy in self._proxies.values() if proxy and proxy.authorization
        ]

    def _public_route(self, chosen: Origin, delivery: Delivery) -> Route:
        # A port that is open for a fixed URL is not open for any path that a model may choose.
        # Snapshots of the first revision were promised otherwise.
        tools = [delivery["source"], ""] if self._revision == 1 else [delivery["source"]]
        rule = Rule("public", self._local(tools))
        if delivery["hosts"] and not is_listed(chosen.host, delivery["hosts"]):
            raise Failure("host_unlisted", hosts=", ".join(delivery["hosts"]))
        moved = self._reroutes.get(delivery["source"])
        if moved is not None:
            # The operator chose this origin, so it may be private or lie behind a proxy.
            check_host(chosen, rule)
            return Route(moved, self._proxy(moved), Rule("guarded", self._local([""])))
        if self._proxy(chosen) is not None:
            raise Failure("behind_proxy")
        return Route(chosen, None, rule)

    def _local(self, tools: list[str]) -> list[tuple[str, int]]:
        return [(host, port) for tool, host, port in self._openings if tool in tools]

    def _proxy(self, origin: Origin) -> Proxy | None:
        # To a proxy, loopback would mean its own machine.
        if zone(origin.host) == "loopback":
            return None
        if any(_exempts(entry, origin) for entry in self._exemptions):
            return None
        return self._proxies[origin.scheme]


def _entries(environ: Mapping[str, str], name: str) -> list[str]:
    return re.findall(r"[^, \t\r\n]+", read_variable(environ, name) or "")


def _spelling(environ: Mapping[str, str], name: str) -> str:
    """Lower case wins, as it does for curl."""
    return name if read_variable(environ, name) else name.upper()


def _read_local(environ: Mapping[str, str]) -> list[_Opening]:
    local: list[_Opening] = []
    for number, entry in enumerate(_entries(environ, "TWINCAST_ALLOW_LOCAL"), start=1):
        tool, _, address = entry.rpartition("=")
        host, port = parse_authority(address) or (None, None)
        if host is None or port is None or entry.startswith("="):
            raise UsageError(
                f"Entry {number} of TWINCAST_ALLOW_LOCAL is not host:port. "
                "Write it like 127.0.0.1:8080,localhost:9000."
            )
        local.append(_Opening(tool, host, port))
    return local


def _read_reroutes(environ: Mapping[str, str]) -> dict[str, Origin]:
    reroutes: dict[str, Origin] = {}
    for number, entry in enumerate(_entries(environ, "TWINCAST_REROUTE"), start=1):
        name, _, address = entry.partition("=")
        url = parse_base(address)
        if not name or url is None or url.target != "/":
            raise UsageError(
                f"Entry {number} of TWINCAST_REROUTE is not NAME=ORIGIN. "
                "Write it like get_order=https://example.com:8443, with no path."
            )
        reroutes[name] = url.origin
    return reroutes


def _read_proxy(environ: Mapping[str, str], scheme: str) -> Proxy | None:
    name = _spelling(environ, f"{scheme}_proxy")
    value = read_variable(environ, name)
    if value is None:
        return None
    match = _PROXY.fullmatch(value)
    url = parse_base((match[1] or "http://") + match[3]) if match else None
    if match is None or url is None:
        raise UsageError(
            f"{name.upper()} is not the address of an http(s) proxy. "
            "Write it like http://proxy.example.com:3128, or unset it."
        )
    return Proxy(url.origin, _basic(match[2]) if match[2] else None)


def _basic(userinfo: str) -> str:
    credentials = unquote_to_bytes(userinfo if ":" in userinfo else f"{userinfo}:")
    return f"Basic {b2a_base64(credentials, newline=False).decode()}"


def _exempts(entry: str, origin: Origin) -> bool:
    """Other programs read NO_PROXY too, so an entry that means nothing here is passed over."""
    if entry == "*":
        return True
    host, port = entry, None
    if parse_network(entry) is None:
        host, port = parse_authority(re.sub(r"^\*?\.", "", entry)) or ("", None)
    if not host or port not in (None, origin.port):
        return False
    network = parse_network(host)
    address = parse_address(origin.host)
    if network is not None:
        return address is not None and contains(network, address)
    return f".{origin.host.removesuffix('.')}".endswith(f".{host.removesuffix('.')}")
