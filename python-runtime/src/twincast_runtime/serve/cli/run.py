"""The subcommands that give one result: `run`, `replay` and `resume`."""

from __future__ import annotations

import asyncio
import os
from typing import Any

from ...errors import UsageError
from ...pipeline import Pipeline
from ...protocol.result import Result
from ...spec import Spec
from ...values.json import Json, JsonError, canonical, parse
from ...values.text import printable
from ..base.artifacts import prepare_folder, save_artifacts
from ..base.caller import process_caller
from ..base.console import as_typed, print_error, print_line
from ..base.reading import STDIN, decode, read_chunks, text_limit
from ..base.status import COMPLETED, STOPPED, exit_code, result_text
from .arguments import Invocation
from .terminal import Watcher, approver

_NO_INPUT = "run needs an input. Give it as an argument, or pipe it in."


async def run(pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event) -> int:
    prepare_folder(invocation.options.get("--artifacts"))
    watcher = Watcher("--json" in invocation.options)
    result = await _obtain_result(pipeline, invocation, watcher, stop)
    return _present(pipeline, invocation, watcher, result)


async def replay(pipeline: Pipeline[Any, Any], invocation: Invocation) -> int:
    prepare_folder(invocation.options.get("--artifacts"))
    watcher = Watcher("--json" in invocation.options)
    result = await pipeline.replay(invocation.operand or "", watcher.show)
    return _present(pipeline, invocation, watcher, result)


async def resume(pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event) -> int:
    approves, denies = "--approve" in invocation.options, "--deny" in invocation.options
    if approves and denies:
        raise UsageError("Give either --approve or --deny.")
    prepare_folder(invocation.options.get("--artifacts"))
    watcher = Watcher("--json" in invocation.options)
    result = await pipeline.aresume(
        invocation.operand or "",
        approve=approves if approves or denies else approver(pipeline.spec, stop),
        env=process_caller(pipeline.spec).env,
        on_event=watcher.show,
        cancel=stop,
    )
    return _present(pipeline, invocation, watcher, result)


def _present(
    pipeline: Pipeline[Any, Any], invocation: Invocation, watcher: Watcher, result: Result[Json]
) -> int:
    watcher.end_line()
    code = exit_code(result)
    as_json = "--json" in invocation.options
    saved = save_artifacts(result.artifacts or [], invocation.options.get("--artifacts"), as_json)
    if as_json:
        return code if print_line(canonical(result)) and saved else STOPPED
    text = result_text(result, pipeline.spec["output_kind"])
    if code != COMPLETED:
        print_error(text + _how_to_resume(pipeline.spec, result))
        return code
    return code if (watcher.has_answer or print_line(text)) and saved else STOPPED


def _how_to_resume(spec: Spec, result: Result[Json]) -> str:
    if result.pending is None:
        return ""
    return (
        f"\nArguments: {printable(canonical(result.pending['args']))}"
        f"\nJournal: {result.pending['journal']}"
        f"\nAnswer with: {spec['package']['command']} resume JOURNAL --approve (or --deny)"
    )


async def _obtain_result(
    pipeline: Pipeline[Any, Any], invocation: Invocation, watcher: Watcher, stop: asyncio.Event
) -> Result[Json]:
    options = invocation.options
    caller = process_caller(pipeline.spec)
    pipeline.check_variables(caller.env)
    text = await _read_input(invocation.operand, text_limit(pipeline.spec), stop)
    if text is None:
        return pipeline.refuse_input("input_too_large")
    try:
        value = text if pipeline.spec["input_kind"] == "text" else parse(text)
    except JsonError:
        return pipeline.refuse_input("input_not_json")
    return await pipeline.arun(
        value,
        session=as_typed(options.get("--session", "")) or None,
        caller=as_typed(options.get("--caller", "")) or caller.name,
        env=caller.env,
        journal=options.get("--journal"),
        approve=None if invocation.operand == STDIN else approver(pipeline.spec, stop),
        files=invocation.files,
        on_event=watcher.show,
        cancel=stop,
    )


async def _read_input(operand: str | None, limit: int, stop: asyncio.Event) -> str | None:
    """The operand or standard input. None when that has more than `limit` bytes."""
    if operand is not None and operand != STDIN:
        return as_typed(operand)
    if operand is None and os.isatty(0):
        raise UsageError(_NO_INPUT)
    data = bytearray()
    async for chunk in read_chunks(STDIN, stop):
        data += chunk
        if len(data) > limit:
            return None
    if stop.is_set():
        raise UsageError("Interrupted before the end of the input, so nothing was run.")
    if operand is None and not data:
        raise UsageError(_NO_INPUT)
    text = decode(bytes(data))
    if text is None:
        raise UsageError("Standard input is not UTF-8. Convert it to UTF-8.")
    # `echo hi |` gives the same run as the argument `hi`, on every platform.
    return text.replace("\r\n", "\n").removesuffix("\n")
