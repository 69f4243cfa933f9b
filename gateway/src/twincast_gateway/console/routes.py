"""What is served under /console, to whom, and under which policy."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from twincast_runtime.host import UsageError
from twincast_runtime.host.http_server import Audience, check_audience, refusal

from ..access.authenticator import Authenticator
from ..access.bodies import BODY_BYTES, most_body_bytes, read_body
from ..access.holdings import Holdings
from ..refusal import Refusal
from ..runs.service import RunService
from ..settings import SettingsFile
from .api import PREFIX, build_api
from .sign_in import SignIn

Refuse: TypeAlias = Callable[[Refusal, str], Response]
"""Answers a refusal at a path."""

_PAGE = Path(__file__).parent / "page"
_FRAME = "/console/frame.html"
_SIGN_IN = f"{PREFIX}/sign-in"
# Not the machine's own table: some versions of Windows call a script text/plain.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

_EVERY_ANSWER = {
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}
# With no Trusted Types policy to be had, the browser refuses any string as markup.
_CONSOLE_POLICY = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
        "form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
}
# A report inherits this. The allowlist closes what CSP does not govern, such as WebRTC.
_REPORT_POLICY = {
    "content-security-policy": (
        "sandbox allow-scripts allow-downloads allow-modals; default-src 'none'; "
        "script-src 'unsafe-inline'; "
        "style-src 'unsafe-inline'; img-src data:; font-src data:; frame-ancestors 'self'; "
        "base-uri 'none'; form-action 'none'"
    ),
    "connection-allowlist": "()",
    "x-dns-prefetch-control": "off",
}


def is_console(path: str) -> bool:
    return path in ("/", "/console") or path.startswith("/console/")


def build_console(
    authenticator: Authenticator,
    holdings: Holdings,
    service: RunService,
    settings: SettingsFile,
    audience: Audience,
    refuse: Refuse,
) -> ASGIApp:
    """The app for /console. Only its files and signing in need no token."""
    files = _read_files()
    api, sign_in = build_api(service), SignIn(authenticator, settings)

    async def serve_caller(scope: Scope, receive: Receive, send: Send) -> None:
        caller = await authenticator.admit(Headers(scope=scope).get("authorization"))
        with holdings.for_request(caller.name) as hold:
            most = BODY_BYTES
            # The limit must be known before the body is read, so the address names it.
            if name := QueryParams(scope["query_string"]).get("files_for"):
                most = most_body_bytes((await service.workflow(caller, name)).spec, hold)
            body = await read_body(scope, receive, hold, most)
            await api({**scope, "caller": caller, "hold": hold, "body": body}, receive, send)

    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["path"] != _SIGN_IN:
                await serve_caller(scope, receive, send)
                return
            response = await sign_in.answer(Request(scope, receive))
        except Refusal as refused:
            response = refuse(refused, scope["path"])
            # By this the page finds words in its reader's language.
            response.headers["twincast-refusal"] = refused.code
        except UsageError as error:
            response = refusal(400, str(error))
        await response(scope, receive, send)

    guarded = check_audience(admit, audience)
    nothing = refusal(404, "There is nothing at this path. The console is at /console/.")

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        policy = _REPORT_POLICY if path == _FRAME else _CONSOLE_POLICY

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(raw=list(message["headers"]))
                headers.update(_EVERY_ANSWER | policy)
                message = {**message, "headers": headers.raw}
            await send(message)

        if path.startswith(f"{PREFIX}/"):
            _forget_own_origin(scope)
            await guarded(scope, receive, send_with_policy)
        else:
            await files.get(path, nothing)(scope, receive, send_with_policy)

    return app


def _read_files() -> dict[str, Response]:
    files = {
        f"/console/{file.relative_to(_PAGE).as_posix()}": Response(
            file.read_bytes(), media_type=_MEDIA_TYPES[file.suffix]
        )
        for file in _PAGE.rglob("*")
        if file.suffix in _MEDIA_TYPES
    }
    files["/console/"] = files.pop("/console/index.html")
    files["/"] = files["/console"] = RedirectResponse("console/")
    return files


def _forget_own_origin(scope: Scope) -> None:
    """Drops the Origin header of the console's own page. The host's name is still checked."""
    headers = MutableHeaders(scope=scope)
    if headers.get("origin", "").partition("://")[2] == headers.get("host"):
        del headers["origin"]
