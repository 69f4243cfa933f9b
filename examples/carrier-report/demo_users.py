"""The switch between the demo users: a proxy that adds one bar to the gateway's console.

It gives their tokens to whoever can reach it. That is why it is part of this example, and why the
gateway has nothing like it.
"""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

ROLES = {"E1001": "team lead", "E1002": "team member"}

_BAR = (
    '<link rel="stylesheet" href="/demo/bar.css"><script type="module" src="/demo/bar.js"></script>'
)
_NOT_PASSED_ON = ("content-length", "date", "transfer-encoding")


def with_demo_users(gateway: str, tokens: Mapping[str, str]) -> ASGIApp:
    client = httpx2.AsyncClient(base_url=gateway, timeout=None, trust_env=False)

    async def users(request: Request) -> Response:
        listed = [{"name": name, "role": ROLES[name], "token": tokens[name]} for name in tokens]
        return JSONResponse(listed, headers={"cache-control": "no-store"})

    async def forward(request: Request) -> Response:
        path = request.url.path
        asked = client.build_request(
            request.method,
            path,
            params=request.url.query,
            headers=request.headers.raw,
            content=await request.body(),
        )
        answer = await client.send(asked, stream=True)
        headers = {key: value for key, value in answer.headers.items() if key not in _NOT_PASSED_ON}
        if path != "/console/":
            return StreamingResponse(_body(answer), answer.status_code, headers)
        await answer.aread()
        return Response(answer.text.replace("</head>", f"{_BAR}</head>"), headers=headers)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with client:
            yield

    routes = [
        Route("/", RedirectResponse("/console/")),
        Route("/console/{rest:path}", forward, methods=["GET", "POST"]),
        Route("/demo/users", users),
        Mount("/demo", StaticFiles(directory=Path(__file__).with_name("demo"))),
    ]
    # Under any other name, a page on the web could read the tokens.
    own_names = Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    return Starlette(routes=routes, middleware=[own_names], lifespan=lifespan)


async def _body(answer: httpx2.Response) -> AsyncIterator[bytes]:
    try:
        async for chunk in answer.aiter_raw():
            yield chunk
    finally:
        await answer.aclose()
