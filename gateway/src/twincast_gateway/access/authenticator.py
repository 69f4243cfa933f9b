"""Turns an Authorization header into a caller who is within their rate limit."""

import os
import re

from twincast_runtime.host.world import HttpClient

from ..refusal import Refusal
from ..settings import OAuth, SettingsFile
from ..store import tokens
from ..store.database import Database
from .caller import Caller
from .issuer import Issuer
from .oauth import identify
from .rate import RateLimiter

_BEARER = re.compile(r"(?i)bearer +([!-~]+) *")


class Authenticator:
    """Checks the gateway's own tokens and OAuth tokens, and counts each caller's requests."""

    def __init__(self, database: Database, settings: SettingsFile) -> None:
        self._database = database
        self._settings = settings
        self._rate_limiter = RateLimiter()
        self._http = HttpClient(os.environ)
        self._issuer: Issuer | None = None

    async def admit(self, authorization: str | None, path: str = "") -> Caller:
        """The caller behind the header. Raises Refusal.

        An OAuth token may be issued for the whole gateway, or for `path` alone.
        """
        given = _BEARER.fullmatch(authorization or "")
        if given is None:
            raise Refusal(
                "no_token", "The gateway needs a token. Send it as Authorization: Bearer TOKEN."
            )
        caller = await self._identify(given[1], path)
        limits = self._settings.current.limits.of(caller.name)
        self._rate_limiter.spend(caller.name, limits.requests_per_minute)
        return caller

    def issuer(self, oauth: OAuth) -> Issuer:
        if self._issuer is None or self._issuer.url != oauth.issuer:
            self._issuer = Issuer(oauth.issuer, self._http)
        return self._issuer

    async def close(self) -> None:
        await self._http.close()

    async def _identify(self, secret: str, path: str) -> Caller:
        oauth, url = self._settings.current.oauth, self._settings.current.url
        if oauth is None or secret.startswith(tokens.PREFIX):
            return await self._caller_of(secret)
        audiences = (
            [oauth.audience] if oauth.audience else [f"{url}{end}" for end in ("", "/", path)]
        )
        return await identify(secret, self.issuer(oauth), oauth, audiences)

    async def _caller_of(self, secret: str) -> Caller:
        token = await self._database.read_together(tokens.find, secret)
        if token is not None and token.state() == "active":
            return Caller(token.caller, token.workflows)
        state = "not one of this gateway's" if token is None else token.state()
        raise Refusal("invalid_token", f"The token is {state}. Ask the operator for a new one.")
