"""For a host that listens for HTTP, with the settings and checks of a package's server."""

from ..serve.http.gates import SMALL_BODY_BYTES, check_audience, refusal, replaying
from ..serve.http.listener import listen, resolve, serve
from ..serve.http.settings import Audience, parse_origin, read_address, read_audience, read_grace

__all__ = [
    "SMALL_BODY_BYTES",
    "Audience",
    "check_audience",
    "listen",
    "parse_origin",
    "read_address",
    "read_audience",
    "read_grace",
    "refusal",
    "replaying",
    "resolve",
    "serve",
]
