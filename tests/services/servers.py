"""Running a server on loopback for the length of a `with` block: start, wait until ready, stop."""

import http.client
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from .programs import SetupError

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def accepts_connections(port: int) -> bool:
    try:
        socket.create_connection((HOST, port), timeout=1).close()
    except OSError:
        return False
    return True


def answers_ok(port: int, path: str) -> bool:
    with closing(http.client.HTTPConnection(HOST, port, timeout=5)) as connection:
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False


@contextmanager
def serving(
    name: str,
    command: Sequence[str | Path],
    *,
    ready: Callable[[], bool],
    env: Mapping[str, str] | None = None,
    patience: float = 120,
) -> Iterator[Callable[[], str]]:
    """Run `command` until the block ends. Yields a function that returns its output so far."""
    with tempfile.TemporaryDirectory(prefix="twincast-server-") as folder:
        log = Path(folder, "output.log")

        def output() -> str:
            return log.read_text(encoding="utf-8", errors="replace")

        # A file, because a pipe that nobody reads would block a talkative server.
        with log.open("wb") as sink:
            process = subprocess.Popen(
                command,
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=subprocess.STDOUT,
            )
        try:
            failure = _wait_until_ready(process, ready, patience)
            if failure:
                raise SetupError(f"{name} {failure}. Its output ends:\n{output()[-4000:]}")
            yield output
        finally:
            _stop(process)


def _wait_until_ready(
    process: subprocess.Popen[bytes], ready: Callable[[], bool], patience: float
) -> str | None:
    deadline = time.monotonic() + patience
    while not ready():
        if process.poll() is not None:
            return f"exited with code {process.returncode} before it was ready"
        if time.monotonic() > deadline:
            return f"was not ready after {patience:g} seconds"
        time.sleep(0.05)
    return None


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(timeout=10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
