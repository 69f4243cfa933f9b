"""What outlives a run: the operator's settings, and the connections and tokens runs share."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..spec import Delivery
from .address import Resolver
from .auth import Authorizer
from .clock import format_time, read_fixed_time
from .message import Message, Response
from .routes import Route, Routes
from .secrets import Secrets
from .variables import read_variable

if TYPE_CHECKING:
    from .mcp.sessions import Sessions
    from .transport import Transport

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")


class Connections:
    """Belongs to one event loop. `resolve` stands in for the system's name look-up."""

    def __init__(self, environ: Mapping[str, str], resolve: Resolver | None = None) -> None:
        self.routes = Routes(environ)
        self._fixed_time = read_fixed_time(environ)
        self._certificates = _read_certificates(environ)
        self._resolve = resolve
        self._authorizer = Authorizer(self.routes, self.send)
        self._environ = environ
        self._transport: Transport | None = None
        self._sessions: Sessions | None = None

    def now(self) -> str:
        return format_time(time.time() if self._fixed_time is None else self._fixed_time)

    async def send(self, message: Message, route: Route, limit: int) -> Response:
        if self._transport is None:
            from .transport import Transport

            self._transport = Transport(self._certificates, self._resolve)
        return await self._transport.send(message, route, limit)

    async def authorization(
        self,
        delivery: Delivery,
        values: Mapping[str, str],
        secrets: Secrets,
        refused: str | None = None,
    ) -> str | None:
        """The header for `delivery.auth`, which `secrets` learns. The caller limits the time.

        After a 401, pass the header as `refused`, and send again if the answer is another.
        """
        return await self._authorizer.authorization(delivery, values, secrets, refused)

    def mcp(self) -> Sessions:
        if self._sessions is None:
            from .mcp.sessions import Sessions

            self._sessions = Sessions(self, self._environ)
        return self._sessions

    async def close(self) -> None:
        # Sessions go first, since a remote one takes its leave over the transport.
        sessions, self._sessions = self._sessions, None
        if sessions is not None:
            await sessions.close()
        transport, self._transport = self._transport, None
        if transport is not None:
            await transport.close()


def _read_certificates(environ: Mapping[str, str]) -> str | None:
    path = read_variable(environ, "SSL_CERT_FILE")
    if path is None:
        return None
    fix = "Point it at a PEM file of CA certificates, or unset it."
    try:
        with open(path, "rb") as file:
            certificates = _CERTIFICATE.findall(file.read())
    except OSError:
        raise UsageError(f"SSL_CERT_FILE names {path}, which cannot be read. {fix}") from None
    if not certificates:
        raise UsageError(f"SSL_CERT_FILE names {path}, which holds no certificate. {fix}")
    return b"\n".join(certificates).decode()
