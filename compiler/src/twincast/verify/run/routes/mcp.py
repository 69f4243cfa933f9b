"""Runs a scenario through an installed package's MCP server, with the official client."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, TextIO

from mcp import Client, StdioServerParameters
from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS, stdio_client
from mcp_types import CallToolResult, ElicitRequestParams, ElicitResult, TextContent

from twincast_runtime.host import Event
from twincast_runtime.spec import Spec
from twincast_runtime.values.json import MAX_SAFE_INTEGER

from ...mock.playback import Playback
from ..environments.install import Engine, Installed
from ..programs import tools_option
from .progress import ask_for_progress, watched
from .questions import Questions
from .route import MOST_APPROVALS, Answer, Ask, Case, RouteError

_MODERN = "2026-07-28"

_HANG_UP_SECONDS = 10
_QUIET_SECONDS = 0.2


class McpRoute:
    """The route through one package's MCP server."""

    big_integers_as_text = True
    _events: list[Event] | None = None
    """The deltas of the call under way, on a transport that is watched for them."""

    def __init__(self, spec: Spec, installed: Installed, engine: Engine) -> None:
        self.name = f"{engine} mcp"
        self._spec = spec
        self._installed = installed
        self._engine = engine
        self._answer: Callable[[str], bool | None] = lambda sentence: None

    def sharing(self, case: Case) -> Hashable:
        return case.legacy, case.scenario.caller

    @asynccontextmanager
    async def start(
        self, case: Case, variables: Mapping[str, str], stderr: TextIO
    ) -> AsyncIterator[Ask]:
        # The client passes on a few of the user's variables unless they are overridden.
        environment = dict.fromkeys(DEFAULT_INHERITED_ENV_VARS, "")
        environment |= self._installed.environment(variables)
        if case.scenario.caller is not None:
            environment["TWINCAST_CALLER"] = case.scenario.caller
        program, *arguments = self._installed.command(self._engine)
        self._events = []
        async with AsyncExitStack() as stack:
            arguments += ["mcp", *stack.enter_context(tools_option(self._spec, self._engine))]
            server = StdioServerParameters(
                command=program, args=arguments, env=environment, cwd=self._installed.workdir
            )
            client = Client(
                watched(stdio_client(server, errlog=stderr), self._events.append),
                mode="legacy" if case.legacy else _MODERN,
                elicitation_callback=self._elicited,
                input_required_max_rounds=MOST_APPROVALS,
            )
            await stack.enter_async_context(client)
            offered = [tool.name for tool in (await client.list_tools()).tools]
            if offered != ["run_workflow"]:
                raise RouteError(f"The server offers {offered}, and not just run_workflow.")
            yield partial(self._ask, client)

    async def _elicited(self, context: object, params: ElicitRequestParams) -> ElicitResult:
        granted = self._answer(params.message)
        # Dismissing the question leaves the run paused, just as having nobody to ask does.
        if granted is None:
            return ElicitResult(action="cancel")
        if granted:
            return ElicitResult(action="accept", content={})
        return ElicitResult(action="decline")

    async def _ask(
        self, client: Client, case: Case, playback: Playback, cancel: asyncio.Event
    ) -> Answer:
        questions = Questions(self._spec, case.approvals or ())
        self._answer = questions.answer
        if case.approvals is None and case.scenario.approve is not None:
            self._answer = lambda sentence: playback.approve(None)
        try:
            return await self._call(client, case, playback, cancel)
        finally:
            playback.approvals += questions.asked()

    async def _call(
        self, client: Client, case: Case, playback: Playback, cancel: asyncio.Event
    ) -> Answer:
        session = {} if case.session is None else {"session": case.session}
        arguments = {"input": case.scenario.input, **session}
        if case.scenario.files:
            arguments["files"] = [file.as_json() for file in case.scenario.files]
        options: dict[str, Any] = {}
        if self._events is not None:
            self._events.clear()
            options["progress_callback"] = ask_for_progress
        # A request that was on its way at a cancellation is no fault, if it is given up too.
        playback.holds_late_requests = True
        call = asyncio.create_task(client.call_tool("run_workflow", arguments, **options))
        cancelled = asyncio.create_task(cancel.wait())
        try:
            await asyncio.wait([call, cancelled], return_when=asyncio.FIRST_COMPLETED)
        finally:
            call.cancel()
            cancelled.cancel()
            await asyncio.wait([call, cancelled])
        if call.cancelled():
            return await _check_stopped(playback)
        if is_beyond_mcp(case.scenario.input):
            return _check_refused(call.result(), playback)
        return self._read_result(call.result())

    def _read_result(self, reply: CallToolResult) -> Answer:
        result = reply.structured_content
        text = _text(reply)
        if not isinstance(result, dict):
            raise RouteError(f"The call gave no structured result, only: {text}")
        completed = result.get("stop_reason") == "completed"
        if bool(reply.is_error) == completed:
            raise RouteError(f"isError is {reply.is_error} for {result.get('stop_reason')}.")
        if completed and self._spec["output_kind"] == "text" and text != result.get("final_output"):
            raise RouteError(f"The call's text is not its final_output, but: {text}")
        return Answer(result, reply.model_dump_json(), self._events)


def is_beyond_mcp(value: Any) -> bool:
    """Whether a value holds a number so large that an MCP library may have rounded it."""
    if isinstance(value, dict | list):
        return any(map(is_beyond_mcp, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int | float) and abs(value) > MAX_SAFE_INTEGER


def _text(reply: CallToolResult) -> str:
    return "".join(block.text for block in reply.content if isinstance(block, TextContent))


async def _check_stopped(playback: Playback) -> Answer:
    """Checks that a cancelled run has stopped. It has no result, so only its requests can tell."""
    if not await asyncio.to_thread(playback.abandoned.wait, _HANG_UP_SECONDS):
        raise RouteError("The call was cancelled, but the run kept waiting for its reply.")
    await asyncio.sleep(_QUIET_SECONDS)
    if not await asyncio.to_thread(playback.gives_up_all, _HANG_UP_SECONDS):
        raise RouteError("The call was cancelled, but the run went on with another request.")
    return Answer(None, "")


def _check_refused(reply: CallToolResult, playback: Playback) -> Answer:
    if playback.count() or not reply.is_error or "integer" not in _text(reply):
        raise RouteError(
            "The input has an integer that MCP cannot carry, but the server did not refuse it "
            f"by name. It said: {_text(reply)}"
        )
    return Answer(None, reply.model_dump_json())
