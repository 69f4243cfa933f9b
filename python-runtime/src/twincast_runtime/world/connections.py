"""What outlives a run: the settings, the HTTP client, MCP servers and interpreters."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from ..debug import debugging
from ..snapshot import REVISION
from .clock import format_time, read_fixed_time
from .http.address import Resolver
from .http.client import HttpClient
from .secrets import Secrets
from .variables import read_variable

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    import httpx

    from .code.interpreters import Interpreters
    from .mcp.sessions import Sessions


class Connections:
    """All that the runs of one event loop share. `resolve` replaces the system's name look-up."""

    def __init__(
        self,
        environ: Mapping[str, str],
        resolve: Resolver | None = None,
        revision: int = REVISION,
        interpreters: str | Traversable | None = None,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        self.revision = revision
        self.http = HttpClient(environ, resolve, revision, http_client)
        read_fixed_time(environ)
        self._environ = environ
        self._folder = interpreters
        self._sessions: Sessions | None = None
        self._interpreters: Interpreters | None = None

    def now(self, settings: Mapping[str, str] | None = None) -> str:
        """`settings` are those of one run, in place of the process's."""
        fixed = read_fixed_time(settings or self._environ)
        return format_time(time.time() if fixed is None else fixed)

    def seed(self, run_id: str, step: str, settings: Mapping[str, str] | None = None) -> str:
        """What code at a step draws its randomness from. `TWINCAST_SEED` makes all runs alike."""
        run = read_variable(settings or self._environ, "TWINCAST_SEED") or run_id
        return hashlib.sha256(f"seed\n{run}\n{step}".encode(errors="replace")).hexdigest()

    def secrets(self, values: list[str]) -> Secrets:
        """The secrets of work on these connections, which include the proxies' credentials."""
        return Secrets([*values, *self.http.routes.credentials()])

    def debugging(self, label: str, secrets: Secrets) -> AbstractContextManager[None]:
        """Logs the work inside, if `TWINCAST_DEBUG` asks for that."""
        return debugging(self._environ, label, secrets.scrub_strictly)

    def mcp(self) -> Sessions:
        if self._sessions is None:
            from .mcp.sessions import Sessions

            self._sessions = Sessions(self.http, self._environ)
        return self._sessions

    def code(self) -> Interpreters:
        if self._interpreters is None:
            from .code.interpreters import Interpreters

            self._interpreters = Interpreters(self._folder, self._environ)
        return self._interpreters

    async def close(self) -> None:
        # Sessions go first, since ending a remote one takes a request.
        sessions, self._sessions = self._sessions, None
        if sessions is not None:
            await sessions.close()
        await self.http.close()
