"""Signing in with the OAuth issuer: the authorization code flow, with PKCE.

The page keeps the state, the verifier and the tokens, so any replica can answer each step. It goes
through the gateway for its tokens, since it may connect to no other address.
"""

from __future__ import annotations

import re
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from urllib.parse import urlencode

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from twincast_runtime.host import UsageError
from twincast_runtime.host.http_server import SMALL_BODY_BYTES

from .. import logs
from ..access.authenticator import Authenticator
from ..refusal import Refusal
from ..settings import ConsoleClient, OAuth, SettingsFile
from .reading import checked, read_members

_ERROR_CODE = re.compile(r"[a-z_]{1,40}")


class _Step(BaseModel):
    """Nothing, to begin. Then a `code` with its `verifier`, and later a `refresh_token`."""

    code: str | None = None
    verifier: str = ""
    refresh_token: str | None = None
    asks_again: bool = False


class SignIn:
    """Answers the one address of the API that needs no token."""

    def __init__(self, authenticator: Authenticator, settings: SettingsFile) -> None:
        self._authenticator = authenticator
        self._settings = settings

    async def answer(self, request: Request) -> Response:
        oauth, url = self._settings.current.oauth, self._settings.current.url
        client = oauth.console if oauth else None
        if request.method == "GET":
            return JSONResponse({"page": client and f"{url}/console/"})
        if oauth is None or client is None or url is None:
            raise Refusal("not_found", "This gateway has no `oauth.console`. Sign in with a token.")
        step = checked(_Step, read_members(await _small_body(request), list(_Step.model_fields)))
        if step.code is None and step.refresh_token is None:
            return await self._begin(oauth, client, url, step.asks_again)
        return await self._fetch_tokens(oauth, client, url, step)

    async def _begin(
        self, oauth: OAuth, client: ConsoleClient, url: str, asks_again: bool
    ) -> Response:
        state, verifier = secrets.token_urlsafe(16), secrets.token_urlsafe(48)
        challenge = urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("=")
        granting = [scope for grant in oauth.grants.values() for scope in grant.scopes]
        scopes = ["openid", *granting] if client.scopes is None else client.scopes
        fields = {
            "response_type": "code",
            "client_id": client.client_id,
            "redirect_uri": f"{url}/console/",
            "scope": " ".join(dict.fromkeys(scopes)),
            "state": state,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            **_audience(oauth, url),
            **({"prompt": "login"} if asks_again else {}),
        }
        endpoint = await self._authenticator.issuer(oauth).endpoint("authorization_endpoint")
        address = f"{endpoint}{'&' if '?' in endpoint else '?'}{urlencode(fields)}"
        return JSONResponse({"address": address, "state": state, "verifier": verifier})

    async def _fetch_tokens(
        self, oauth: OAuth, client: ConsoleClient, url: str, step: _Step
    ) -> Response:
        fields = {"grant_type": "refresh_token", "refresh_token": step.refresh_token or ""}
        if step.code is not None:
            fields = {
                "grant_type": "authorization_code",
                "code": step.code,
                "code_verifier": step.verifier,
                "redirect_uri": f"{url}/console/",
            }
        issuer = self._authenticator.issuer(oauth)
        granted = await issuer.grant(client, fields | _audience(oauth, url))
        if "error" in granted:
            error = granted["error"] if _ERROR_CODE.fullmatch(str(granted["error"])) else "error"
            logs.warn("sign_in_refused", issuer=issuer.url, error=error)
            raise Refusal(
                "invalid_token",
                f"The issuer gave no token ({error}). Sign in again. If that does not help, ask "
                "the operator to check `oauth.console`.",
            )
        return JSONResponse({key: granted.get(key) for key in ("access_token", "refresh_token")})


def _audience(oauth: OAuth, url: str) -> dict[str, str]:
    """RFC 8707 names it `resource`. An issuer that lacks that needs `oauth.audience`."""
    return {"audience": oauth.audience} if oauth.audience else {"resource": url}


async def _small_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > SMALL_BODY_BYTES:
            raise UsageError("The request is too large for signing in. Reload the page.")
    return body
