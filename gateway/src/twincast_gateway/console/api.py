"""The API that the console's page calls. It ships with the page, and is no contract for others."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from twincast_runtime.host import UsageError
from twincast_runtime.host.http_server import refusal

from ..access.bodies import most_body_bytes, pieces_of
from ..access.caller import Caller
from ..access.holdings import Hold
from ..outcome import RunEvent
from ..refusal import Refusal
from ..runners.engine import InputText
from ..runs.service import RunService
from ..store.records import Run
from . import reading, views

PREFIX = "/console/api"

_RUNS_A_PAGE = 30
# Under a proxy's usual timeout. The page then asks again, and its token is checked again.
_FOLLOW_SECONDS = 25


class _Start(BaseModel):
    """A request to start a run.

    `input` is as it was typed, since a browser would round the long integers of JSON.
    """

    workflow: str
    input: str
    session: str | None = None
    files: str | None = None


class _Action(BaseModel):
    """A request to act on a run. `leg` names the question that is answered."""

    action: Literal["approve", "deny", "cancel", "collect"]
    leg: Annotated[int, Field(ge=0, lt=2**31)] = 0


class _Listing(BaseModel):
    before: FiniteFloat | None = None


_Shape = TypeVar("_Shape", bound=BaseModel)
_Handler = Callable[[RunService, Caller, Request], Awaitable[Response]]


def build_api(service: RunService) -> ASGIApp:
    """The API as an app. It raises any `Refusal` before it sends.

    The scope must have the `caller`, the request's `body` and its `hold`.
    """

    def route(method: str, path: str, handler: _Handler) -> Route:
        async def answer(request: Request) -> Response:
            try:
                return await handler(service, request.scope["caller"], request)
            except Refusal:
                raise
            except UsageError as error:
                return refusal(400, str(error))

        return Route(PREFIX + path, answer, methods=[method])

    routes = [
        route("GET", "/workflows", _list_workflows),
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


async def _list_runs(service: RunService, caller: Caller, request: Request) -> Response:
    before = _checked(_Listing, dict(request.query_params)).before
    found = await service.recent(caller, _RUNS_A_PAGE + 1, before)
    page = found[:_RUNS_A_PAGE]
    older = page[-1].started_at if len(found) > len(page) else None
    return JSONResponse({"runs": [run.record() for run in page], "older": older})


async def _start(service: RunService, caller: Caller, request: Request) -> Response:
    asked = await _read(_Start, service, request)
    snapshot = await service.workflow(caller, asked.workflow)
    read = str if snapshot.spec["input_kind"] == "text" else reading.read_json_input
    input = InputText(asked.input, read)
    run = await service.start(caller, snapshot, input, asked.session or None, asked.files)
    return JSONResponse(run.record(), 201)


async def _follow(service: RunService, caller: Caller, request: Request) -> Response:
    """Streams a run's events and its state.

    It erases nothing: the answer may be another client's, or may never reach the page.
    """
    run = await service.find(caller, request.path_params["id"])
    hold: Hold = request.scope["hold"]
    if run.outcome is not None:
        hold.take_answer(run.id, run.outcome.size)
    pieces = (
        piece async for part in _follow_lines(service, run, hold) for piece in pieces_of(part)
    )
    unbuffered = {"x-accel-buffering": "no"}
    return StreamingResponse(pieces, media_type="application/x-ndjson", headers=unbuffered)


async def _follow_lines(service: RunService, run: Run, hold: Hold) -> AsyncIterator[bytes]:
    """Each event from the run's start, and then the run as it stands.

    After a refusal the stream just ends. The page asks again, and is then told the cause.
    """
    events: asyncio.Queue[RunEvent | None] = asyncio.Queue()
    waiting = asyncio.create_task(service.wait(run, _FOLLOW_SECONDS, events.put_nowait))
    waiting.add_done_callback(lambda _: events.put_nowait(None))
    caller, compute = run.caller, service.runners.compute
    try:
        while not (waiting.done() and events.empty()):
            taken = [await events.get(), *(events.get_nowait() for _ in range(events.qsize()))]
            batch = [event for event in taken if event is not None]
            yield await compute(caller, len(json.dumps(batch)), views.event_lines, batch)
        latest = waiting.result()
        size = latest.outcome.size if latest.outcome else 0
        if run.outcome is None:
            hold.take_answer(run.id, size)
        line = await compute(
            caller, size, views.run_line, latest.record(), latest.leg, latest.outcome
        )
        hold.add(len(line))
        yield line
    except Refusal:
        return
    finally:
        waiting.cancel()


async def _act(service: RunService, caller: Caller, request: Request) -> Response:
    asked = await _read(_Action, service, request)
    run = await service.find(caller, request.path_params["id"])
    if asked.action == "cancel":
        run = await service.cancel(run)
    elif asked.action != "collect":
        run = await service.answer(run, asked.leg, approved=asked.action == "approve")
    else:
        await service.collect(run)
    return JSONResponse(run.record())


async def _read(shape: type[_Shape], service: RunService, request: Request) -> _Shape:
    caller, body = request.scope["caller"], request.scope["body"]
    keys = list(shape.model_fields)
    members = await service.runners.compute(
        caller.name, len(body), reading.read_members, body, keys
    )
    return _checked(shape, members)


def _checked(shape: type[_Shape], value: object) -> _Shape:
    try:
        return shape.model_validate(value)
    except ValidationError:
        keys = ", ".join(shape.model_fields)
        raise UsageError(f"The request is not of this console ({keys}). Reload the page.") from None
