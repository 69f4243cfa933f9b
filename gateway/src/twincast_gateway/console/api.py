"""The API that the console's page calls. It ships with the page, and is no contract for others."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from ..access.bodies import most_body_bytes, pieces_of
from ..access.caller import Caller
from ..refusal import Refusal
from ..runs.conversations import Thread
from ..runs.message import Message, Session
from ..runs.service import RunService
from ..store.records import Run
from . import views
from .following import follow
from .reading import Shape, checked, read_members

PREFIX = "/console/api"

_A_PAGE = 30


class _Action(BaseModel):
    """A request to act on a run. `leg` names the question that is answered."""

    action: Literal["approve", "deny", "cancel"]
    leg: Annotated[int, Field(ge=0, lt=2**31)] = 0


class _Listing(BaseModel):
    before: FiniteFloat | None = None


class _Address(BaseModel):
    """A conversation, by a run in it or else by its workflow and session."""

    run: str | None = None
    workflow: str = ""
    session: Session = "-"
    count: Annotated[int, Field(ge=1, le=10_000)] = 1


_Handler = Callable[[RunService, Caller, Request], Awaitable[Response]]


def build_api(service: RunService) -> ASGIApp:
    """The API as an app. It raises any `UsageError` before it sends.

    The scope must have the `caller`, the request's `body` and its `hold`.
    """

    def route(method: str, path: str, handler: _Handler) -> Route:
        async def answer(request: Request) -> Response:
            return await handler(service, request.scope["caller"], request)

        return Route(PREFIX + path, answer, methods=[method])

    routes = [
        route("GET", "/workflows", _list_workflows),
        route("GET", "/conversations", _list_conversations),
        route("GET", "/conversation", _show_conversation),
        route("POST", "/conversation/delete", _delete_conversation),
        route("GET", "/runs", _list_runs),
        route("POST", "/runs", _start),
        route("GET", "/runs/{id}", _follow),
        route("POST", "/runs/{id}", _act),
    ]
    return Router(routes, redirect_slashes=False)


async def _list_workflows(service: RunService, caller: Caller, request: Request) -> Response:
    specs, hold = [each.spec for each in await service.workflows(caller)], request.scope["hold"]
    workflows = [
        views.workflow(spec) | {"files": views.file_rule(spec, most_body_bytes(spec, hold))}
        for spec in specs
    ]
    return JSONResponse({"caller": caller.name, "workflows": workflows})


async def _list_conversations(service: RunService, caller: Caller, request: Request) -> Response:
    before = checked(_Listing, dict(request.query_params)).before
    found = await service.conversations.recent(caller, _A_PAGE + 1, before)
    return _page([(each.latest, views.conversation(each)) for each in found])


async def _list_runs(service: RunService, caller: Caller, request: Request) -> Response:
    before = checked(_Listing, dict(request.query_params)).before
    found = await service.recent(caller, _A_PAGE + 1, before)
    previews = await service.conversations.previews(found)
    return _page([(run, {"title": previews.get(run.id)}) for run in found])


def _page(found: list[tuple[Run, dict[str, Any]]]) -> Response:
    """`found` has one more than fits, if there are older ones."""
    entries = [views.record(run) | more for run, more in found[:_A_PAGE]]
    older = found[_A_PAGE - 1][0].started_at if len(found) > _A_PAGE else None
    return JSONResponse({"entries": entries, "older": older})


async def _show_conversation(service: RunService, caller: Caller, request: Request) -> Response:
    """Where its latest runs stand. An open page asks this again and again, so it has no content."""
    address = checked(_Address, dict(request.query_params))
    thread = await _thread_at(address, service, caller)
    found = await service.conversations.runs(thread, address.count + 1)
    version = None
    with suppress(Refusal):
        version = (await service.workflow(caller, thread.workflow)).spec["version"]
    shown = {
        "workflow": thread.workflow,
        "version": version,
        "session": thread.session,
        "is_deleted": thread.lone is not None and thread.lone.has_exchange,
        "runs": [views.position(run) | {"key": key} for run, key in found[: address.count]][::-1],
        "has_earlier": len(found) > address.count,
    }
    return JSONResponse(shown)


async def _delete_conversation(service: RunService, caller: Caller, request: Request) -> Response:
    thread = await _thread_at(await _read(_Address, service, request), service, caller)
    await service.conversations.delete(caller, thread)
    return JSONResponse({})


async def _thread_at(address: _Address, service: RunService, caller: Caller) -> Thread:
    if address.run is None:
        return service.conversations.at(caller, address.workflow, address.session)
    return await service.conversations.of(await service.find(caller, address.run))


async def _start(service: RunService, caller: Caller, request: Request) -> Response:
    started = await service.ask(caller, await _read(Message, service, request))
    if isinstance(started, list):
        return JSONResponse({"faults": list(map(views.fault, started))}, 422)
    return JSONResponse(views.position(started), 201)


async def _follow(service: RunService, caller: Caller, request: Request) -> Response:
    run = await service.find(caller, request.path_params["id"])
    lines = await follow(service, caller, run, request.scope["hold"])
    pieces = (piece async for part in lines for piece in pieces_of(part))
    unbuffered = {"x-accel-buffering": "no"}
    return StreamingResponse(pieces, media_type="application/x-ndjson", headers=unbuffered)


async def _act(service: RunService, caller: Caller, request: Request) -> Response:
    asked = await _read(_Action, service, request)
    run = await service.find(caller, request.path_params["id"])
    if asked.action == "cancel":
        run = await service.cancel(run)
    else:
        run = await service.answer(run, asked.leg, approved=asked.action == "approve")
    return JSONResponse(views.position(run))


async def _read(shape: type[Shape], service: RunService, request: Request) -> Shape:
    caller, body = request.scope["caller"], request.scope["body"]
    keys = list(shape.model_fields)
    members = await service.runners.compute(caller.name, len(body), read_members, body, keys)
    return checked(shape, members)
