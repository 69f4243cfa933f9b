"""TLS over any stream, with one set of versions, cipher suites and key sizes for both engines."""

from __future__ import annotations

import ssl

from ...debug import log, log_cause
from ..failure import Failure
from .certificate import check_name, refusal
from .tcp import Stream

# For TLS 1.2, with forward secrecy first. Level 2 asks 112 bits of security of each key and
# signature: https://docs.openssl.org/3.0/man3/SSL_CTX_set_security_level/
_CIPHERS = (
    "ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:DHE+AESGCM:DHE+CHACHA20:DHE+AES:kRSA+AESGCM:kRSA+AES"
    ":!aNULL:!aDSS:!PSK:!AESCCM:@SECLEVEL=2"
)
# A handshake is answered by an alert or by a handshake record.
_FIRST_BYTES = (0x15, 0x16)
_READ_BYTES = 64 * 1024
_CAUSES = {
    "unsupported protocol": "tls_version",
    "alert protocol version": "tls_version",
    "legacy renegotiation": "tls_renegotiation",
    "key too small": "tls_weak_key",
    "unrecognized name": "tls_name",
    "certificate required": "tls_client_certificate",
    "alert bad certificate": "tls_client_certificate",
}


def tls_context(certificates: str | None) -> ssl.SSLContext:
    """The settings of every connection. It trusts `certificates`, or else Mozilla's list."""
    # Not `create_default_context`: from Python 3.13 it refuses private CAs that Node accepts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers(_CIPHERS)
    # The chain is still verified. The name is left to `check_name`.
    context.check_hostname = False
    if certificates is None:
        import certifi

        context.load_verify_locations(certifi.where())
        return context
    try:
        context.load_verify_locations(cadata=certificates)
    except ssl.SSLError as error:
        log_cause("cannot use SSL_CERT_FILE", error)
        raise Failure("certificate", cause="file") from None
    return context


class Tls:
    """A `Stream` to `host`, encrypted inside another. `shake_hands` comes before any other use."""

    def __init__(self, inner: Stream, context: ssl.SSLContext, host: str) -> None:
        self._inner = inner
        self._host = host
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = context.wrap_bio(
            self._incoming, self._outgoing, server_hostname=host.encode()
        )

    async def shake_hands(self, early: bytes) -> None:
        """`early` is what has been read of the inner stream already."""
        try:
            self._advance()
            data = early or await self._inner.read()
            if data and data[0] not in _FIRST_BYTES:
                raise Failure("unreachable", cause="not_tls")
            while data:
                self._incoming.write(data)
                if self._advance():
                    return check_name(self._host, self._session.getpeercert() or {})
                data = await self._inner.read()
            log(f"no TLS with {self._host}: the connection was closed")
        except OSError as error:
            log_cause(f"no TLS with {self._host}", error)
            if isinstance(error, ssl.SSLCertVerificationError):
                raise refusal(error) from None
            if isinstance(error, ssl.SSLError):
                raise Failure("unreachable", cause=_cause_of(error)) from None
        raise Failure("unreachable", cause="tls_closed")

    def send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._session.write(rest) :]
        self._flush()

    def is_sending(self) -> bool:
        return self._inner.is_sending()

    async def read(self, wait: bool = True) -> bytes | None:
        while True:
            try:
                return self._session.read(_READ_BYTES)
            except ssl.SSLWantReadError:
                self._flush()
            except ssl.SSLZeroReturnError:
                return b""
            except ssl.SSLError as error:
                # In TLS 1.3 the client's handshake is over before the server has judged it.
                if _cause_of(error) == "tls_client_certificate":
                    raise Failure("unreachable", cause="tls_client_certificate") from None
                raise
            data = await self._inner.read(wait)
            if not data:
                return data
            self._incoming.write(data)

    def close(self) -> None:
        self._inner.close()

    def _advance(self) -> bool:
        """Takes the handshake as far as it can go, and tells whether it is over."""
        try:
            self._session.do_handshake()
        except ssl.SSLWantReadError:
            return False
        finally:
            self._flush()
        return True

    def _flush(self) -> None:
        if self._outgoing.pending:
            self._inner.send(self._outgoing.read())


def _cause_of(error: ssl.SSLError) -> str:
    """Both engines use OpenSSL, whose words for a reason they pass on."""
    return next((cause for words, cause in _CAUSES.items() if words in str(error)), "tls_cipher")
