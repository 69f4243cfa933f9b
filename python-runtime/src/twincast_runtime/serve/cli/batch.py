"""The `batch` subcommand: a request a line in, a result a line out, in the same order.

Reading, running and writing overlap, so another process can converse with a batch over pipes.
"""

from __future__ import annotations

import asyncio
import re
from collections import deque
from typing import Any, NamedTuple

from ...errors import UsageError
from ...options import lent_functions
from ...pipeline import Pipeline
from ...protocol.result import Result
from ...spec import Spec
from ...values.json import MAX_DEPTH, Json, JsonError, canonical, parse
from ..base.caller import process_caller
from ..base.console import print_error, print_line
from ..base.reading import STDIN, decode, read_lines, text_limit
from ..base.request import Request, file_keys, read_request
from ..base.status import COMPLETED, STOPPED, exit_code
from .arguments import Invocation
from .progress_bar import ProgressBar

_MAX_JOBS = 1024
# How far reading may get ahead of writing, which bounds the results held behind a slow line.
_LINES_AHEAD_PER_JOB = 4
_NOT_JSON = 'It is not JSON, or is nested too deeply. Write one {"input": ...} a line.'


class _LineResult(NamedTuple):
    """A line's result. `problem` says why the line was not run."""

    result: Result[Json]
    problem: str | None


async def batch(pipeline: Pipeline[Any, Any], invocation: Invocation, stop: asyncio.Event) -> int:
    jobs = _job_count(invocation.options.get("--jobs", "1"))
    source = STDIN if invocation.operand is None else invocation.operand
    runner = _Runner(pipeline, jobs, stop)
    writer = _Writer(ProgressBar(source), stop)
    unwritten: deque[asyncio.Task[None]] = deque()
    number = offset = 0
    try:
        async for line in read_lines(source, text_limit(pipeline.spec), stop):
            number += 1
            offset += len(line) + 1
            if not line.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r"):
                continue
            answer = asyncio.create_task(runner.answer(line))
            previous = unwritten[-1] if unwritten else None
            unwritten.append(asyncio.create_task(writer.write(previous, answer, number, offset)))
            if len(unwritten) >= jobs * _LINES_AHEAD_PER_JOB:
                await unwritten.popleft()
    finally:
        await asyncio.gather(*unwritten)
        writer.bar.clear()
    return STOPPED if stop.is_set() else writer.code


def _job_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,4}", text) or not 1 <= int(text) <= _MAX_JOBS:
        raise UsageError(f"--jobs must be a whole number from 1 to {_MAX_JOBS}.")
    return int(text)


class _Runner:
    """Runs at most `jobs` lines at once, and the lines of one session one after another."""

    def __init__(self, pipeline: Pipeline[Any, Any], jobs: int, stop: asyncio.Event) -> None:
        self._pipeline = pipeline
        self._stop = stop
        self._caller = process_caller(pipeline.spec)
        self._slots = asyncio.Semaphore(jobs)
        self._latest: dict[str, asyncio.Task[Result[Json]]] = {}
        pipeline.check_variables(self._caller.env)
        lent_functions(pipeline.spec, pipeline.tools)

    async def answer(self, line: bytes) -> _LineResult:
        if len(line) > text_limit(self._pipeline.spec):
            return _LineResult(self._pipeline.refuse_input("input_too_large"), "It is too long.")
        try:
            return _LineResult(await self._run_in_turn(_read_line(self._pipeline.spec, line)), None)
        except UsageError as error:
            return _LineResult(self._pipeline.refuse_input("input_not_json"), str(error))

    async def _run_in_turn(self, request: Request) -> Result[Json]:
        session = request.session
        if session is None:
            return await self._run(request, None)
        turn = asyncio.create_task(self._run(request, self._latest.get(session)))
        self._latest[session] = turn
        try:
            return await turn
        finally:
            if self._latest.get(session) is turn:
                del self._latest[session]

    async def _run(
        self, request: Request, previous: asyncio.Task[Result[Json]] | None
    ) -> Result[Json]:
        if previous is not None:
            await asyncio.wait([previous])
        async with self._slots:
            return await self._pipeline.arun(
                request.input,
                session=request.session,
                caller=request.caller or self._caller.name,
                env=self._caller.env,
                files=request.files,
                cancel=self._stop,
            )


def _read_line(spec: Spec, line: bytes) -> Request:
    text = decode(line)
    if text is None:
        raise UsageError("It is not UTF-8. Save the file as UTF-8.")
    try:
        return read_request(parse(text, MAX_DEPTH + 1), ["session", "caller", *file_keys(spec)])
    except JsonError:
        raise UsageError(_NOT_JSON) from None


class _Writer:
    """Prints each answer once the one before it is printed, and stops the batch if it cannot."""

    def __init__(self, bar: ProgressBar, stop: asyncio.Event) -> None:
        self.bar = bar
        self.code = COMPLETED
        self._stop = stop
        self._open = True

    async def write(
        self,
        previous: asyncio.Task[None] | None,
        answer: asyncio.Task[_LineResult],
        number: int,
        offset: int,
    ) -> None:
        result, problem = await answer
        if previous is not None:
            await previous
        if not self._open:
            return
        self.bar.clear()
        if problem is not None:
            print_error(f"line {number}: {problem}")
        # A slow reader must not stall the runs in flight, whose time limits keep counting.
        self._open = await asyncio.to_thread(print_line, canonical(result))
        if not self._open:
            self._stop.set()
        code = exit_code(result)
        if code != COMPLETED and self.code != STOPPED:
            self.code = code
        self.bar.advance(offset, code == COMPLETED)
