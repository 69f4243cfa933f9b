"""What the gateway asks an OAuth issuer: for its metadata, its keys and tokens, and about one."""

from __future__ import annotations

import asyncio
import math
import os
import time
from base64 import b64encode
from contextlib import suppress
from typing import Any
from urllib.parse import quote_plus, urlencode, urlsplit

import jwt

from twincast_runtime.host import debugging
from twincast_runtime.host.world import Failure, HttpClient, Message, Secrets
from twincast_runtime.spec import Delivery
from twincast_runtime.values.json import JsonError, parse
from twincast_runtime.values.url import parse_url

from .. import logs
from ..refusal import Refusal, unavailable
from ..settings import ConsoleClient, IntrospectionClient, is_confidential

_KEY_SECONDS = 300
_STALE_KEY_SECONDS = 3600
# Anyone can name an unknown key, and must not make the gateway flood the issuer.
_SECONDS_BETWEEN_FETCHES = 5
_REPLY_BYTES = 1024 * 1024
_DELIVERY = Delivery(source="", timeout=10, retry_waits=[], reach="operator", hosts=[], auth=None)


class Issuer:
    """A client of one OAuth issuer, which caches its metadata and its keys.

    It is reached as a model is: through the operator's proxy, trusting their certificates.
    """

    def __init__(self, url: str, http: HttpClient) -> None:
        self.url = url
        self._http = http
        self._metadata: dict[str, Any] | None = None
        self._keys: dict[str | None, dict[str, Any]] = {}
        self._fetched_at = self._tried_at = -math.inf
        self._fetching = asyncio.Lock()

    async def key(self, key_id: str | None) -> dict[str, Any] | None:
        """The signing key with this id, or None.

        An unknown id may be a new key's, so the keys are fetched again. Cached keys serve for a
        while when the issuer cannot be reached.
        """
        if key_id not in self._keys or time.monotonic() - self._fetched_at > _KEY_SECONDS:
            async with self._fetching:
                if time.monotonic() - self._tried_at > _SECONDS_BETWEEN_FETCHES:
                    with suppress(Refusal):
                        await self._fetch_keys()
                    self._tried_at = time.monotonic()
        if time.monotonic() - self._fetched_at > _STALE_KEY_SECONDS:
            raise unavailable("OAuth issuer")
        return self._keys.get(key_id)

    async def introspect(self, token: str, client: IntrospectionClient) -> dict[str, Any]:
        address = await self.endpoint("introspection_endpoint")
        fields = {"token": token, "token_type_hint": "access_token"}
        status, claims = await self._post(address, client, fields)
        # Some issuers answer so for a kind of token that they do not look up.
        if status == 400 and claims.get("error") == "unsupported_token_type":
            return {"active": False}
        if status != 200:
            raise self._unavailable(f"{address} answered HTTP {status}")
        return claims

    async def grant(self, client: ConsoleClient, fields: dict[str, str]) -> dict[str, Any]:
        """The token endpoint's answer: tokens, or an `error`."""
        address = await self.endpoint("token_endpoint")
        status, answer = await self._post(address, client, fields)
        if not isinstance(answer.get("access_token" if status == 200 else "error"), str):
            raise self._unavailable(f"{address} answered HTTP {status} with no token")
        return answer

    async def _fetch_keys(self) -> None:
        address = await self.endpoint("jwks_uri")
        status, found = await self._ask(address)
        if status != 200 or not isinstance(found.get("keys"), list):
            raise self._unavailable(f"{address} answered HTTP {status} with no keys")
        keys = [key for key in found["keys"] if _signs(key)]
        self._keys = {key.get("kid"): key for key in keys}
        if len(keys) == 1:
            self._keys[None] = keys[0]
        self._fetched_at = time.monotonic()

    async def endpoint(self, name: str) -> str:
        metadata = self._metadata or await self._discover()
        address = metadata.get(name)
        if not isinstance(address, str) or not is_confidential(address):
            raise self._unavailable(f"its metadata has no https address as {name}")
        self._metadata = metadata
        return address

    async def _discover(self) -> dict[str, Any]:
        """Fetches the issuer's metadata, from either well-known address.

        RFC 8414 puts the well-known part before the issuer's path, and OpenID after it.
        """
        parts = urlsplit(self.url)
        origin, path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
        for address in (
            f"{origin}/.well-known/oauth-authorization-server{path}",
            f"{origin}{path}/.well-known/openid-configuration",
        ):
            status, metadata = await self._ask(address)
            if status == 200 and metadata.get("issuer") == self.url:
                return metadata
        raise self._unavailable("no metadata names exactly this issuer; check `oauth.issuer`")

    async def _post(
        self, address: str, client: IntrospectionClient | ConsoleClient, fields: dict[str, str]
    ) -> tuple[int, dict[str, Any]]:
        headers = {"content-type": "application/x-www-form-urlencoded"}
        if client.client_secret is None:
            fields = {**fields, "client_id": client.client_id}
        else:
            pair = f"{quote_plus(client.client_id)}:{quote_plus(client.client_secret)}"
            headers["authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
        return await self._ask(address, headers, urlencode(fields).encode())

    async def _ask(
        self, address: str, headers: dict[str, str] | None = None, body: bytes | None = None
    ) -> tuple[int, dict[str, Any]]:
        url = parse_url(address)
        assert url is not None
        headers = {"accept": "application/json", **(headers or {})}
        message = Message("GET" if body is None else "POST", url, headers, body)
        route = self._http.routes.route(url.origin, _DELIVERY)
        sent = [headers.get("authorization", ""), (body or b"").decode()]
        scrub = Secrets([*sent, *self._http.routes.credentials()]).scrub_strictly
        try:
            with debugging(os.environ, "issuer", scrub):
                async with asyncio.timeout(_DELIVERY["timeout"]):
                    response = await self._http.send(message, route, _REPLY_BYTES)
        except Failure as failure:
            raise self._unavailable(f"{address}: {failure.fault['fault']}") from None
        except TimeoutError:
            raise self._unavailable(f"{address}: timeout") from None
        with suppress(JsonError):
            if isinstance(reply := parse(response.body.decode(errors="replace")), dict):
                return response.status, reply
        return response.status, {}

    def _unavailable(self, cause: str) -> Refusal:
        logs.warn("issuer_unavailable", issuer=self.url, cause=cause)
        return unavailable("OAuth issuer")


def _signs(key: Any) -> bool:
    if not isinstance(key, dict) or key.get("use", "sig") != "sig" or key.get("kty") == "oct":
        return False
    try:
        jwt.PyJWK(key)
    except jwt.PyJWTError:
        return False
    return True
