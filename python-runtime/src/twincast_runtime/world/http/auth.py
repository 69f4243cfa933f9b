"""The Authorization header of an `auth` block. Tokens are kept here, and reach no journal."""

from __future__ import annotations

import asyncio
import math
import re
import time
from binascii import b2a_base64
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias

from ...debug import log
from ...protocol.requests import build_request
from ...protocol.wire import header_wire
from ...spec import BasicAuth, Delivery, OAuth2
from ...values.json import JsonError, canonical, parse, sorted_keys
from ...values.template import as_text
from ...values.url import Url
from ..failure import Failure
from ..secrets import Secrets
from ..variables import fill
from .charsets import charset, decode
from .message import Message, Response, compose
from .routes import Route, Routes

_TOKEN_STEP = "token"

_MOST_TOKENS = 1024
_REPLY_BYTES = 1024 * 1024
_SECONDS_TO_SPARE = 30
_SENDABLE = re.compile(r"[!-~]+")
_SECONDS = re.compile(r"[0-9]{1,12}(?:\.[0-9]+)?")

Send: TypeAlias = Callable[[Message, Route, int], Awaitable[Response]]


class _Grant:
    """One client's token. `turn` lets one request renew it while the others wait."""

    def __init__(self) -> None:
        self.token = ""
        self.renew_at = -math.inf
        self.turn = asyncio.Lock()


class Authorizer:
    """Makes the header, and fetches and renews the tokens of `oauth2` clients."""

    def __init__(self, routes: Routes, send: Send) -> None:
        self._routes = routes
        self._send = send
        self._grants: dict[tuple[object, ...], _Grant] = {}

    async def authorization(
        self, delivery: Delivery, values: Mapping[str, str], secrets: Secrets, refused: str | None
    ) -> str | None:
        auth = delivery["auth"]
        if auth is None:
            return None
        if auth["kind"] == "basic":
            return _basic(auth, values, secrets)
        client = _basic(auth["client"], values, secrets)
        if client is None:
            return None
        message = _token_request(auth, client, values)
        route = self._routes.route(message.url.origin, delivery)
        message = message._replace(url=Url(route.origin, message.url.target))
        grant = self._grant((message.url, route.rule.reach, client, message.body))
        async with grant.turn:
            if refused == f"Bearer {grant.token}":
                grant.renew_at = -math.inf
            if time.monotonic() >= grant.renew_at:
                await self._renew(grant, message, route, secrets)
        secrets.add(grant.token)
        return f"Bearer {grant.token}"

    def _grant(self, key: tuple[object, ...]) -> _Grant:
        """Each caller may bring credentials, so those unused for longest are forgotten."""
        grant = self._grants.pop(key, _Grant())
        self._grants[key] = grant
        if len(self._grants) > _MOST_TOKENS:
            del self._grants[next(iter(self._grants))]
        return grant

    async def _renew(self, grant: _Grant, message: Message, route: Route, secrets: Secrets) -> None:
        asked_at = time.monotonic()
        try:
            response = await self._send(message, route, _REPLY_BYTES)
        except Failure as failure:
            if failure.fault["fault"] in ("unreachable", "connection_lost"):
                raise Failure("token_unreachable") from None
            raise
        content_type = secrets.scrub(response.headers.get("content-type", ""))
        text = await decode(response.body, charset(content_type))
        if response.status >= 300:
            raise Failure("token_refused", status=response.status, body=secrets.scrub(text))
        grant.token, lifetime = _read_token(text)
        grant.renew_at = asked_at + lifetime - min(lifetime / 2, _SECONDS_TO_SPARE)


def _basic(auth: BasicAuth, values: Mapping[str, str], secrets: Secrets) -> str | None:
    """Like any header, this one is left out when it holds an unset optional variable."""
    user = fill(header_wire(auth["user"], {}) or [], values)
    password = fill(header_wire(auth["password"], {}) or [], values)
    if user is None or password is None:
        return None
    pair = f"{user}:{password}"
    encoded = b2a_base64(pair.encode(), newline=False).decode()
    secrets.add(pair)
    secrets.add(encoded)
    return f"Basic {encoded}"


def _token_request(auth: OAuth2, client: str, values: Mapping[str, str]) -> Message:
    request = build_request(auth["request"], {})
    if "fault" in request:
        raise Failure("internal")
    message = compose(request, values, _TOKEN_STEP, None)
    message.headers["authorization"] = client
    return message


def _read_token(text: str) -> tuple[str, float]:
    """Some issuers send the lifetime as a string. Without one, a token serves until refused."""
    try:
        reply = parse(text)
    except JsonError:
        reply = None
    fields = reply if isinstance(reply, dict) else {}
    token, kind = fields.get("access_token"), as_text(fields.get("token_type", "bearer"))
    if not isinstance(token, str) or not _SENDABLE.fullmatch(token) or kind.lower() != "bearer":
        # The reply is not quoted, since a token that was not understood is still a token.
        form = f"the keys {canonical(sorted_keys(fields))} and the token_type {kind}"
        log(f"the token service replied with {form if fields is reply else 'no JSON object'}")
        raise Failure("token_malformed")
    lifetime = as_text(fields.get("expires_in"))
    return token, float(lifetime) if _SECONDS.fullmatch(lifetime) else math.inf
