"""The HTTP client that a pipeline's runs share, with its routes, tokens and open connections."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...errors import UsageError
from ...snapshot import REVISION
from ...spec import Delivery
from ..secrets import Secrets
from ..variables import read_variable
from .address import Resolver
from .auth import Authorizer
from .message import Message, Response
from .routes import Route, Routes

if TYPE_CHECKING:
    import httpx

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")


class HttpClient:
    """Sends single requests, on one event loop. `resolve` replaces the system's name look-up.

    With `lent`, the application's client sends them, and stays the application's to close.
    """

    def __init__(
        self,
        environ: Mapping[str, str],
        resolve: Resolver | None = None,
        revision: int = REVISION,
        lent: httpx.AsyncClient | None = None,
    ) -> None:
        self.routes = Routes(environ, revision)
        self._certificates = _read_certificates(environ)
        self._resolve = resolve
        self._lent = lent
        self._authorizer = Authorizer(self.routes, self.send)
        self._transport: httpx.AsyncBaseTransport | None = None

    async def send(self, message: Message, route: Route, limit: int) -> Response:
        # httpx is slow to load, and listing a tool or replaying a run needs none of it.
        from .round_trip import round_trip
        from .transport import Transport

        if self._lent is not None:
            from .lent import send_lent

            return await send_lent(self._lent, message, route, limit)
        if self._transport is None:
            self._transport = Transport(self._certificates, self._resolve)
        return await round_trip(self._transport, message, route, limit)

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

    async def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport is not None:
            await transport.aclose()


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
