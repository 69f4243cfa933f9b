"""Temporal's own development server on loopback, with its history in memory."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from . import downloads
from .servers import HOST, answers_ok, free_port, serving


@contextmanager
def running_temporal() -> Iterator[str]:
    """Gives its HOST:PORT."""
    program = downloads.temporal()
    port, http_port = free_port(), free_port()
    options = ["--ip", HOST, "--port", str(port), "--http-port", str(http_port), "--headless"]
    with (
        tempfile.TemporaryDirectory(prefix="twincast-temporal-") as home,
        serving(
            "Temporal",
            [program, "server", "start-dev", *options, "--log-level", "error"],
            ready=lambda: answers_ok(http_port, "/api/v1/namespaces/default"),
            # At each start it would ask Temporal's own service for a newer version. Even with that
            # off, it stores an id for the purpose in its home.
            env={"TEMPORAL_VERSION_CHECK_DISABLED": "1", "HOME": home},
        ),
    ):
        yield f"{HOST}:{port}"
