"""What outlives a run: the clock's setting, the HTTP client and the open MCP servers."""

from __future__ import annotations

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

if TYPE_CHECKING:
    from .mcp.sessions import Sessions


class Connections:
    """All that the runs of one event loop share. `resolve` replaces the system's name look-up."""

    def __init__(
        self, environ: Mapping[str, str], resolve: Resolver | None = None, revision: int = REVISION
    ) -> None:
        self.http = HttpClient(environ, resolve, revision)
        self._fixed_time = read_fixed_time(environ)
        self._environ = environ
        self._sessions: Sessions | None = None

    def now(self) -> str:
        return format_time(time.time() if self._fixed_time is None else self._fixed_time)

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

    async def close(self) -> None:
        # Sessions go first, since ending a remote one takes a request.
        sessions, self._sessions = self._sessions, None
        if sessions is not None:
            await sessions.close()
        await self.http.close()
