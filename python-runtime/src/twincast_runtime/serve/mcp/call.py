"""One call of `run_workflow`, from its arguments to its result as MCP spells it.

Nothing here knows an SDK or a transport, so any server that knows its caller can use it.
"""

from __future__ import annotations

import asyncio
import os
from contextlib import suppress
from typing import Any

from ...errors import UsageError
from ...journal.file import UNFINISHED
from ...options import RunOptions
from ...pipeline import Pipeline
from ...protocol.effects import ApprovalRequest
from ...protocol.result import Result
from ...spec import Spec
from ...values.json import MAX_SAFE_INTEGER, Json, stringify_big_integers
from ..base.artifacts import as_resource
from ..base.caller import Caller
from ..base.request import Request, file_keys, read_request
from ..base.status import result_text
from .approval import Person, Tickets, answer_of, form, input_required
from .progress import Progress, SendProgress

_BIG_INTEGER = (
    "The input holds a big integer (beyond 2^53 - 1), which MCP cannot carry exactly. "
    "Send it as a string, or use the package's command or API."
)


_TICKETS = Tickets()


async def call_tool(
    pipeline: Pipeline[Any, Any],
    arguments: Json,
    caller: Caller,
    person: Person,
    report: SendProgress,
    cancel: asyncio.Event,
) -> dict[str, Any]:
    progress = Progress(report)
    holder: Json = [pipeline.digest, caller.name, arguments]
    options: RunOptions = {"env": caller.env, "on_event": progress.note, "cancel": cancel}
    try:
        request = checked_request(pipeline.spec, arguments)
        if person.ticket is None:
            options |= {"session": request.session, "caller": caller.name, "files": request.files}
            result = await _start(pipeline, request.input, person, options)
        else:
            result = await _resume(
                pipeline, _TICKETS.redeem(person.ticket, holder), person, options
            )
    except UsageError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}
    finally:
        await progress.finish()
    if (pending := result.pending) and person.takes_tickets and person.action != "cancel":
        asked = form(pipeline.spec, {"tool": pending.tool, "args": pending.args})
        return input_required(asked, _TICKETS.issue(pending.journal, holder))
    return tool_result(pipeline.spec, result)


def checked_request(spec: Spec, arguments: Json) -> Request:
    request = read_request(arguments, ["session", *file_keys(spec)])
    if _holds_unsafe_number(request.input):
        raise UsageError(_BIG_INTEGER)
    return request


def tool_result(spec: Spec, result: Result[Json]) -> dict[str, Any]:
    text = {"type": "text", "text": result_text(result, spec["output_kind"])}
    return {
        "content": [text, *map(as_resource, result.get("artifacts", []))],
        "structuredContent": stringify_big_integers(result),
        "isError": result["stop_reason"] != "completed",
    }


async def _start(
    pipeline: Pipeline[Any, Any], value: Json, person: Person, options: RunOptions
) -> Result[Json]:
    if elicit := person.elicit:

        async def approve(request: ApprovalRequest) -> bool | None:
            return answer_of(await elicit(form(pipeline.spec, request)))

        options["approve"] = approve
    return await pipeline.arun(value, **options)


async def _resume(
    pipeline: Pipeline[Any, Any], journal: str, person: Person, options: Any
) -> Result[Json]:
    """Resumes a paused call. Nobody asked for its journal, so that is removed when the run ends."""
    result = await pipeline.aresume(journal, approve=answer_of(person.action), **options)
    if result.stop_reason not in UNFINISHED:
        with suppress(OSError):
            os.remove(journal)
    return result


def _holds_unsafe_number(value: Json) -> bool:
    """Size alone decides: the Node SDK has already rounded, so it cannot tell 1e20 from digits."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, int | float) and abs(item) > MAX_SAFE_INTEGER:
            return True
        if isinstance(item, dict | list):
            pending.extend(item.values() if isinstance(item, dict) else item)
    return False
