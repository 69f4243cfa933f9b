"""The entry point of a package's command. A subcommand is loaded only when it is chosen."""

from __future__ import annotations

import asyncio
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..debug import debugging, log_cause
from ..errors import UsageError
from ..pipeline import Pipeline
from .base.console import print_error, print_line, stop_on_signals
from .base.status import COMPLETED, STOPPED, WRONG_USAGE
from .cli.arguments import Invocation, help_text, parse_arguments


def main(build_pipeline: Callable[[], Pipeline[Any, Any]], argv: list[str] | None = None) -> int:
    """Runs the command, in a process that is its own and ends with it."""
    # httpx would load its own command line, with click and rich, and does without if it cannot.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    words = sys.argv[1:] if argv is None else argv
    # This is how an MCP host starts a server that is configured by its name alone.
    if not words and not os.isatty(0):
        words = ["mcp"]
    try:
        pipeline = build_pipeline()
        invocation = parse_arguments(pipeline.spec["package"]["command"], words)
        return asyncio.run(execute(pipeline, invocation))
    except UsageError as error:
        if error.__cause__ is not None:
            # Only a damaged spec.json has a cause, and a snapshot holds no secret.
            with debugging(os.environ, "start", str):
                log_cause("cause", error.__cause__)
        print_error(str(error))
        return WRONG_USAGE
    finally:
        # Otherwise Python searches every module for garbage as it exits, a tenth of a short run.
        gc.freeze()


async def execute(pipeline: Pipeline[Any, Any], invocation: Invocation) -> int:
    """Carries out one invocation, then closes the pipeline."""
    stop = asyncio.Event()
    with stop_on_signals(stop):
        try:
            return await _dispatch(pipeline, invocation, stop)
        finally:
            await pipeline.aclose()


async def _dispatch(
    pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event
) -> int:
    spec = pipeline.spec
    if "--tools" in invocation.options:
        from .base.functions import load_functions

        pipeline.tools = load_functions(spec, invocation.options["--tools"])
    match invocation.command:
        case "run":
            from .cli.run import run

            return await run(pipeline, invocation, stop)
        case "replay":
            from .cli.run import replay

            return await replay(pipeline, invocation)
        case "resume":
            from .cli.run import resume

            return await resume(pipeline, invocation, stop)
        case "batch":
            from .cli.batch import batch

            return await batch(pipeline, invocation, stop)
        case "doctor":
            from .doctor.checks import doctor

            return await doctor(pipeline, invocation, stop)
        case "mcp" if "--http" in invocation.options:
            with _loading_without_gc():
                from .mcp.http import serve_http

            return await serve_http(pipeline, invocation.options["--http"], stop)
        case "mcp":
            with _loading_without_gc():
                from .mcp.stdio import serve_stdio

            return await serve_stdio(pipeline, stop)
        case "inspect":
            from .cli.inspect import inspect

            text = inspect(pipeline, "--json" in invocation.options)
        case "--version":
            text = f"{spec['package']['command']} {spec['version']}"
        case _:
            text = help_text(spec, invocation.operand)
    return COMPLETED if print_line(text) else STOPPED


@contextmanager
def _loading_without_gc() -> Iterator[None]:
    """The MCP SDK loads many objects that stay. Searching them for garbage only slows a start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
