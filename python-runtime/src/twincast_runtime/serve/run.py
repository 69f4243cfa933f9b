"""The `run` subcommand: one input, one result."""

from __future__ import annotations

import asyncio
import os
from typing import Any

from ..errors import UsageError
from ..pipeline import Pipeline
from ..result import Result
from ..values.json import Json, JsonError, canonical, parse
from .arguments import Invocation
from .caller import process_caller
from .console import as_typed, print_error, print_line
from .outcome import COMPLETED, STOPPED, exit_code, result_text
from .reading import STDIN, decode, read_chunks, text_limit

_NO_INPUT = "run needs an input. Give it as an argument, or pipe it in."


async def run(pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event) -> int:
    result = await _obtain_result(pipeline, invocation, stop)
    code = exit_code(result)
    if "--json" in invocation.options:
        return code if print_line(canonical(result)) else STOPPED
    text = result_text(result, pipeline.spec["output_kind"])
    if code != COMPLETED:
        print_error(text)
        return code
    return code if print_line(text) else STOPPED


async def _obtain_result(
    pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event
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
        cancel=stop,
    )


async def _read_input(operand: str | None, limit: int, stop: asyncio.Event) -> str | None:
    """None when there is more than `limit` bytes of it."""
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
