"""The routes, and how a refusal looks over HTTP."""

from __future__ import annotations

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from twincast_runtime.host.http_server import (
    SMALL_BODY_BYTES,
    Audience,
    check_audience,
    refusal,
    replaying,
)

from .. import logs, metrics
from ..access.authenticator import Authenticator
from ..access.bodies import most_body_bytes, read_body
from ..access.caller import Caller
from ..access.holdings import Holdings
from ..console.routes import build_console, is_console
from ..refusal import Refusal
from ..runs.service import RunService
from ..settings import Settings, SettingsFile
from .sessions import McpRequest
from .wording import SplitBody, split_body

_METADATA = "/.well-known/oauth-protected-resource"
_ENDPOINT = re.compile(r"/w/(?P<name>[\w-]+)(?:/(?P<version>[\w.-]+))?/mcp/?", re.ASCII)
_TOO_MUCH_BESIDE_INPUT = (
    f"Apart from its input and files, a message may have {SMALL_BODY_BYTES} bytes. "
    "Send a smaller one."
)
_NOTHING = (
    "There is nothing at this path. A workflow is at /w/NAME/mcp or /w/NAME/VERSION/mcp, "
    "and the console at /console/."
)


def build_app(
    authenticator: Authenticator,
    holdings: Holdings,
    service: RunService,
    settings: SettingsFile,
    mcp: ASGIApp,
    audience: Audience,
    check_health: Callable[[], Awaitable[object]],
) -> ASGIApp:
    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if path.startswith(_METADATA):
            metadata = _describe_resource(settings.current, path.removeprefix(_METADATA))
            await metadata(scope, receive, send)
            return
        endpoint = _ENDPOINT.fullmatch(path)
        if endpoint is None:
            await refusal(404, _NOTHING)(scope, receive, send)
            return
        caller = await authenticator.admit(Headers(scope=scope).get("authorization"), path)
        snapshot = await service.workflow(caller, *endpoint.groups())
        with holdings.for_request(caller.name) as hold:
            most = most_body_bytes(snapshot.spec, hold)
            message, large = await read_message(caller, await read_body(scope, receive, hold, most))
            scope["mcp_request"] = McpRequest(caller, snapshot, hold, large)
            # The SDK would hold the length of the whole body against its own limit.
            MutableHeaders(scope=scope)["content-length"] = str(len(message))
            await mcp(scope, replaying(message, receive), send)

    async def read_message(caller: Caller, body: bytes) -> SplitBody:
        split = await service.runners.compute(caller.name, len(body), split_body, body)
        if len(split.message) > SMALL_BODY_BYTES:
            raise Refusal("too_large", _TOO_MUCH_BESIDE_INPUT)
        return split

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await admit(scope, receive, send)
        except Refusal as refused:
            await refuse(refused, settings.current, scope["path"])(scope, receive, send)

    guarded = check_audience(route, audience)
    console = build_console(
        authenticator,
        holdings,
        service,
        settings,
        audience,
        lambda refused, path: refuse(refused, settings.current, path),
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        answer = console if is_console(scope["path"]) else guarded
        # A probe has no token, and calls the server by whatever name it likes.
        if scope["path"] == "/health":
            answer = await _health(check_health)
        with suppress(ClientDisconnect):
            await answer(scope, receive, send)

    return app


def refuse(refused: Refusal, settings: Settings, path: str) -> Response:
    metrics.REFUSALS.labels(refused.code).inc()
    logs.note("request_refused", code=refused.code, path=path, cause=str(refused))
    headers = {}
    if refused.retry_after is not None:
        headers["retry-after"] = str(refused.retry_after)
    if refused.status in (401, 403):
        headers["www-authenticate"] = _challenge(refused, settings, path)
    return refusal(refused.status, str(refused), headers)


def _challenge(refused: Refusal, settings: Settings, path: str) -> str:
    """The WWW-Authenticate header for a refusal."""
    fields = []
    if refused.code != "no_token":
        error = "insufficient_scope" if refused.code == "not_granted" else refused.code
        fields.append(f'error="{error}"')
    if settings.oauth is not None:
        resource = path if _ENDPOINT.fullmatch(path) else ""
        fields.append(f'resource_metadata="{settings.url}{_METADATA}{resource}"')
    return f"Bearer {', '.join(fields)}".rstrip()


def _describe_resource(settings: Settings, path: str) -> Response:
    """The metadata of RFC 9728, which is the same whether or not the workflow is deployed."""
    endpoint = _ENDPOINT.fullmatch(path)
    if settings.oauth is None or (path and endpoint is None):
        return refusal(404, _NOTHING)
    metadata: dict[str, object] = {
        "resource": f"{settings.url}{path}",
        "authorization_servers": [settings.oauth.issuer],
        "bearer_methods_supported": ["header"],
    }
    grant = settings.oauth.grants.get(endpoint["name"]) if endpoint else None
    if grant is not None and grant.scopes:
        metadata["scopes_supported"] = grant.scopes
    return JSONResponse(metadata)


async def _health(check: Callable[[], Awaitable[object]]) -> Response:
    try:
        await check()
    except Refusal:
        return JSONResponse({"status": "no database"}, 503)
    return JSONResponse({"status": "ok"})
