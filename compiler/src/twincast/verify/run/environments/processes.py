"""Starts other programs: one that is waited for, or one that is spoken to a line at a time."""

import asyncio
import json
import subprocess
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

# A line may hold all the files of a run.
_LONGEST_LINE = 2**31


def run_captured(
    command: Sequence[str | Path],
    seconds: float,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a command with no input, and keeps what it prints. Raises TimeoutExpired."""
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=seconds,
    )


@asynccontextmanager
async def child_process(command: Sequence[str | Path], **options: Any) -> AsyncIterator[Process]:
    """A process with pipes for its input and output, which does not outlive the block."""
    process = await asyncio.create_subprocess_exec(
        *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, limit=_LONGEST_LINE, **options
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


def tell(process: Process, message: object) -> None:
    """Writes a line of JSON to the process."""
    assert process.stdin
    process.stdin.write(json.dumps(message).encode() + b"\n")


def first_error(error: BaseException) -> BaseException:
    """What went wrong, without the groups that the tasks around a process have wrapped it in."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
