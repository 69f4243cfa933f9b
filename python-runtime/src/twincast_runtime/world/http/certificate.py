"""Whether a server's certificate names the host, and why one was refused.

The two languages' libraries match names differently, so each engine has this rule instead. It is
that of https://www.rfc-editor.org/rfc/rfc9525#section-6.3, with the older use of the common name.
"""

from __future__ import annotations

import ssl
from collections.abc import Mapping
from typing import Any

from ...debug import log
from ..failure import Failure
from .address import parse_address

# OpenSSL's numbers: https://github.com/openssl/openssl/blob/openssl-3.0/include/openssl/x509_vfy.h.in
_CAUSES = {
    9: "not_yet_valid",
    10: "expired",
    **dict.fromkeys((2, 18, 19, 20, 21), "untrusted"),
    **dict.fromkeys((66, 67, 68), "weak"),
}


def check_name(host: str, certificate: Mapping[str, Any]) -> None:
    address = parse_address(host)
    if address is not None:
        names = _alternative_names(certificate, "IP Address")
        is_named = address in map(parse_address, names)
    else:
        names = _alternative_names(certificate, "DNS") or _common_names(certificate)
        is_named = any(_covers(name, host) for name in names)
    if not is_named:
        log(f"no TLS with {host}: the certificate is for {', '.join(names) or 'no such name'}")
        raise Failure("certificate", cause="wrong_name")


def refusal(error: ssl.SSLCertVerificationError) -> Failure:
    """The failure for a chain that did not verify. Its cause is the first that OpenSSL found."""
    return Failure("certificate", cause=_CAUSES.get(error.verify_code, "invalid"))


def _alternative_names(certificate: Mapping[str, Any], kind: str) -> list[str]:
    entries = certificate.get("subjectAltName", ())
    return [name for each, name in entries if each == kind]


def _common_names(certificate: Mapping[str, Any]) -> list[str]:
    parts = certificate.get("subject", ())
    return [value for part in parts for key, value in part if key == "commonName"]


def _covers(name: str, host: str) -> bool:
    """`*` stands for the whole first label, and never directly under a top-level domain."""
    if not name.isascii():
        return False
    first, *rest = name.lower().removesuffix(".").split(".")
    label, *domain = host.split(".")
    return rest == domain and (first == label or (first == "*" and len(rest) >= 2))
