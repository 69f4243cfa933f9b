"""The gateway's `run_workflow`: a package's tool, which can also wait for or cancel a run by id."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar, cast

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from twincast_runtime.host import TOOL_NAME, VERSION, UsageError
from twincast_runtime.host.mcp_messages import checked_request
from twincast_runtime.host.mcp_server import (
    Person,
    Progress,
    Session,
    answer_of,
    as_sdk_result,
    input_required,
    list_tool,
    person_behind,
    progress_to,
)
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import Json, canonical

from .. import logs, metrics
from ..outcome import RunEvent, with_warning
from ..refusal import Refusal
from ..runners.engine import InputText
from ..runners.pool import SMALL_TEXT
from ..runs.service import RunService
from ..store.records import Run
from . import wording
from .sessions import McpRequest

T = TypeVar("T")

_LEG = re.compile(r"[0-9]{1,9}")
_RUN_ID_ARGUMENTS: dict[str, Json] = {
    "run_id": {
        "type": "string",
        "description": "Instead of input: go on waiting for a run that had not ended.",
    },
    "cancel": {"type": "boolean", "description": "With run_id: stop that run."},
}
_ARGUMENTS = (
    'Give "input" to start a run, or "run_id" alone to wait for one, or with "cancel": true.'
)
_ERASED = (
    "The run has ended, and its answer was collected or has expired. "
    "The gateway keeps only its record."
)


def build_server(service: RunService, wait: float) -> Server[Any]:
    async def on_list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        tool = _list_tool(_mcp_request(context).snapshot.spec)
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool)])

    async def on_call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name != TOOL_NAME:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool. The one tool is {TOOL_NAME}.")
        call = _ToolCall(service, wait, context, person_behind(context, params))
        try:
            with _holding(context):
                return as_sdk_result(await call.answer(params.arguments or {}))
        except UsageError as error:
            return as_sdk_result(_refused(error, _mcp_request(context)))

    return Server(
        "twincast-gateway",
        version=VERSION,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
        # No argument is read from a header, so the SDK need not list the tool for each call.
        get_tool_input_schema=lambda name: None,
    )


def _list_tool(spec: Spec) -> dict[str, Any]:
    tool = list_tool(spec)
    tool["inputSchema"]["properties"] |= _RUN_ID_ARGUMENTS
    del tool["inputSchema"]["required"]
    return tool


def _mcp_request(context: ServerRequestContext[Any]) -> McpRequest:
    assert context.request is not None
    return cast(McpRequest, context.request.scope["mcp_request"])


@contextmanager
def _holding(context: ServerRequestContext[Any]) -> Iterator[None]:
    """A call in a session outlives its connection, and keeps its session and its hold."""
    assert context.request is not None
    session: Session | None = context.request.scope.get("mcp_session")
    with _mcp_request(context).hold, session.in_use() if session else nullcontext():
        yield


class _ToolCall:
    """One call of the tool: it starts or finds a run, follows it, and words the reply."""

    def __init__(
        self, service: RunService, wait: float, context: ServerRequestContext[Any], person: Person
    ) -> None:
        self._service = service
        self._wait = wait
        self._context = context
        self._mcp_request = _mcp_request(context)
        self._person = person
        self._progress: Progress | None = None
        self._is_returning = False

    async def answer(self, arguments: dict[str, Any]) -> dict[str, Any]:
        # A client that leaves just now must not strand a run between the database and a worker.
        with anyio.CancelScope(shield=True):
            run = await self._open(arguments)
        # From here on the files count as the run's journal, and must not count twice.
        self._mcp_request.hold.give_back(len(self._mcp_request.large_arguments.pop("files", "")))
        try:
            return await self._present(await self._follow_and_ask(run))
        finally:
            if self._progress is not None:
                await self._progress.finish()

    async def _open(self, arguments: dict[str, Any]) -> Run:
        if self._person.ticket is not None:
            return await self._answer_ticket(self._person.ticket)
        # Models fill the arguments that they do not use with null or an empty value.
        run_id, cancel = arguments.get("run_id"), arguments.get("cancel")
        others = {key: value for key, value in arguments.items() if key not in _RUN_ID_ARGUMENTS}
        if not run_id and not cancel and "input" in others:
            return await self._start(others)
        is_alone = set(others) <= {"input", "session", "files"} and not (
            others.get("input") or others.get("files")
        )
        if not (
            run_id and isinstance(run_id, str) and isinstance(cancel, bool | None) and is_alone
        ):
            raise UsageError(_ARGUMENTS)
        run = await self._find(run_id)
        self._is_returning = True
        return await self._service.cancel(run) if cancel else run

    async def _start(self, arguments: dict[str, Any]) -> Run:
        caller, snapshot = self._mcp_request.caller, self._mcp_request.snapshot
        large = self._mcp_request.large_arguments
        # The files are checked where they are decoded.
        no_files = {"files": None} if "files" in arguments else {}
        request = checked_request(snapshot.spec, arguments | no_files)
        input: Json | InputText = request.input
        if "input" in large:
            read = partial(wording.read_input, _without_corpora(snapshot.spec))
            input = InputText(large["input"], read)
        files = large.get("files", json.dumps(arguments["files"]) if no_files else None)
        return await self._service.start(caller, snapshot, input, request.session, files)

    async def _answer_ticket(self, ticket: str) -> Run:
        """Applies a person's answer to the question that the ticket names.

        A ticket proves nothing. The database knows whose the question is, and whether it is open.
        """
        run_id, _, leg = ticket.partition(".")
        run = await self._find(run_id)
        approved = answer_of(self._person.action)
        if approved is None:
            return run
        return await self._service.answer(run, int(leg) if _LEG.fullmatch(leg) else 0, approved)

    async def _find(self, run_id: str) -> Run:
        return await self._service.find(
            self._mcp_request.caller, run_id, self._mcp_request.snapshot.spec["name"]
        )

    async def _follow_and_ask(self, run: Run) -> Run:
        """Follows the run, and asks the person at each pause if the client can do that."""
        run = await self._follow(run)
        while run.state == "paused" and (elicit := self._person.elicit):
            approved = answer_of(await elicit(await self._question(run)))
            if approved is None:
                break
            run = await self._follow(await self._service.answer(run, run.leg, approved))
        return run

    async def _follow(self, run: Run) -> Run:
        try:
            await self._begin_progress(run)
            return await self._service.wait(run, self._wait, self._note)
        except asyncio.CancelledError:
            # In a session, only the client's own word cancels a call. Elsewhere a hang-up does.
            if self._mcp_request.has_session and not self._service.is_closed():
                with anyio.CancelScope(shield=True):
                    await self._service.cancel(run)
            raise

    async def _begin_progress(self, run: Run) -> None:
        """Starts progress reports with the run's id, so that a dropped client can come back."""
        if self._progress is None and "progress_token" in (self._context.meta or {}):
            report = progress_to(self._context)
            await report({"progress": 0, "message": f"run_id {run.id}"})
            self._progress = Progress(report)
            # The text comes from its start, and the client may have some from an earlier call.
            if self._is_returning and "streams" in await self._spec_of(run):
                self._progress.note({"type": "text_reset"})

    def _note(self, event: RunEvent) -> None:
        if self._progress is not None and event["type"] != "attempt" and event["type"] != "omitted":
            self._progress.note(event)

    async def _present(self, run: Run) -> dict[str, Any]:
        # An answer that cannot be delivered is not collected, and waits for the caller's return.
        if not run.is_settled or self._mcp_request.is_disconnected:
            return _still_running(run)
        person = self._person
        if run.state == "paused" and person.takes_tickets and person.action != "cancel":
            return input_required(await self._question(run), f"{run.id}.{run.leg}")
        reply = await self._word(run)
        if self._mcp_request.is_disconnected:
            return _still_running(run)
        await self._service.collect(run)
        return reply

    async def _word(self, run: Run) -> dict[str, Any]:
        spec, outcome = await self._spec_of(run), run.outcome
        if outcome is None:
            return {**wording.reply(spec, run.id, _erased_result(run)), "isError": True}
        if outcome.size <= SMALL_TEXT:
            return wording.reply(spec, run.id, outcome.result())
        self._mcp_request.hold.take_answer(run.id, outcome.size)
        written = await self._compute(run, wording.written_reply, spec, run.id, outcome)
        self._mcp_request.hold.add(len(written.members))
        return self._mcp_request.large_reply.stand_in(written)

    async def _question(self, run: Run) -> dict[str, Any]:
        assert run.outcome is not None
        self._mcp_request.hold.take_answer(run.id, run.outcome.size)
        return await self._compute(run, wording.question, await self._spec_of(run), run.outcome)

    async def _compute(self, run: Run, function: Callable[..., T], *arguments: object) -> T:
        assert run.outcome is not None
        try:
            return await self._service.runners.compute(
                run.caller, run.outcome.size, function, *arguments
            )
        except Refusal as refused:
            raise Refusal(refused.code, f"{refused} The run_id is {run.id}.") from None

    async def _spec_of(self, run: Run) -> Spec:
        """The snapshot of the run's own version, which may no longer be the current one."""
        snapshot = await self._service.workflow(self._mcp_request.caller, run.workflow, run.version)
        return _without_corpora(snapshot.spec)


def _without_corpora(spec: Spec) -> Spec:
    """For the way to a runner, where no input or reply needs them."""
    return {**spec, "corpora": {}}


def _erased_result(run: Run) -> dict[str, Any]:
    summary = {**(run.summary or {})}
    del summary["error_code"]
    error = {"code": "answer_erased", "message": with_warning(_ERASED, summary["tools_used"])}
    return {"final_output": None, "error": error, **summary}


def _still_running(run: Run) -> dict[str, Any]:
    again = canonical({"run_id": run.id})
    text = f"The run has not ended yet. Call {TOOL_NAME} with {again} to go on waiting."
    return {
        "content": [{"type": "text", "text": text}],
        "structuredContent": {"run_id": run.id, "stop_reason": None},
        "isError": False,
    }


def _refused(error: UsageError, mcp_request: McpRequest) -> dict[str, Any]:
    code = error.code if isinstance(error, Refusal) else "bad_arguments"
    metrics.REFUSALS.labels(code).inc()
    facts = {"caller": mcp_request.caller.name, "workflow": mcp_request.snapshot.spec["name"]}
    logs.note("call_refused", code=code, cause=str(error), **facts)
    return {
        "content": [{"type": "text", "text": str(error)}],
        "structuredContent": {"error": {"code": code, "message": str(error)}},
        "isError": True,
    }
