"""Starting a child in a process group of its own, and making sure that the whole group ends."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
import subprocess
import sys

from ...debug import log_cause
from ..failure import Failure
from .launch import Launch, batch_line, find_program

WINDOWS = sys.platform == "win32"

# Kills the group when this process ends, even by SIGKILL, which no exit handler would see.
_WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"'


async def start(launch: Launch, events: asyncio.SubprocessProtocol) -> None:
    name, *arguments = launch.command
    program = find_program(name, launch.env, WINDOWS, _is_program)
    if program is None:
        raise Failure("mcp_command_missing", command=name)
    line = batch_line([program, *arguments]) if WINDOWS else None
    loop = asyncio.get_running_loop()
    try:
        try:
            if line is not None:
                await loop.subprocess_shell(lambda: events, line, env=launch.env)
            else:
                await loop.subprocess_exec(
                    lambda: events, program, *arguments, env=launch.env, start_new_session=True
                )
        except NotImplementedError:
            from .threaded import ThreadedProcess

            ThreadedProcess(line or [program, *arguments], launch.env, events)
    except (OSError, ValueError) as error:
        log_cause(f"cannot start {name}", error)
        raise Failure("mcp_start_failed", command=name) from None


class Group:
    """A child and all that it starts."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._killed = False
        self._watchdog: subprocess.Popen[bytes] | None = None
        # Without a shell, a child still sees its input end.
        with contextlib.suppress(OSError):
            if not WINDOWS:
                self._watchdog = subprocess.Popen(
                    ["/bin/sh", "-c", _WATCHDOG, "twincast-watchdog", str(leader)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env={},
                    start_new_session=True,
                )

    def terminate(self) -> None:
        # After the kill, the group's number may belong to a stranger.
        if self._killed:
            return
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                tree = ["taskkill", "/pid", str(self._leader), "/t", "/f"]
                subprocess.run(tree, capture_output=True, check=False)
            else:
                os.killpg(self._leader, signal.SIGTERM)

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        with contextlib.suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._leader, signal.SIGKILL)
        if self._watchdog is not None:
            with self._watchdog:
                self._watchdog.kill()


def _is_program(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)
