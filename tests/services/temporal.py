"""Temporal's own development server on loopback, with its history in memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from .programs import find_program
from .servers import HOST, answers_ok, free_port, serving


@contextmanager
def running_temporal() -> Iterator[str]:
    """Gives its HOST:PORT."""
    program = find_program("temporal", "temporalio-cli")
    port, http_port = free_port(), free_port()
    options = ["--ip", HOST, "--port", str(port), "--http-port", str(http_port), "--headless"]
    with serving(
        "Temporal",
        [program, "server", "start-dev", *options, "--log-level", "error"],
        ready=lambda: answers_ok(http_port, "/api/v1/namespaces/default"),
    ):
        yield f"{HOST}:{port}"
