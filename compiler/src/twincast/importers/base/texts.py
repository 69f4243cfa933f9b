"""Keeps an export's text from meaning more in a workflow, and its secrets and addresses out."""

from __future__ import annotations

import re

from ...freeze.base.addresses import is_local, normal_host
from .conversion import Conversion

_SCHEME = re.compile(r"(Bearer|Basic|Token) ", re.IGNORECASE)
_ORIGIN = re.compile(r"https?://(?P<host>\[[^\]/]*\]|[^/?#:${]+)(:\d*)?(?=[/?#]|$)", re.IGNORECASE)
_INNER_HOST = re.compile(r"[^.]+|.*\.(local|internal|lan|corp|svc|home\.arpa)")


def escaped(text: str) -> str:
    return text.replace("{{", r"\{{").replace("${", "$${")


def secret(conversion: Conversion, words: str, at: str) -> str:
    name = conversion.unused_name(words)
    conversion.note("todo", at, f"Set {name} to the secret that stood here. It was not copied.")
    return conversion.variable(name, secret=True)


def secret_value(conversion: Conversion, name: str, text: str, at: str) -> str:
    """A variable in place of the literal credential `text`, after a scheme such as `Bearer`."""
    scheme = _SCHEME.match(text)
    return (scheme[0] if scheme else "") + secret(conversion, name, at)


def split_origin(conversion: Conversion, url: str, at: str) -> tuple[str, str]:
    """The variable for an origin that belongs to a deployment, if it does, and the rest."""
    origin = _ORIGIN.match(url)
    if origin is None or not is_deployment(url):
        return "", url
    address = origin[0]
    if address not in conversion.origins:
        label = re.match(r"(?!localhost)[a-z][\w-]*", origin["host"].lower())
        name = conversion.unused_name(f"{label[0] if label else 'service'}_url")
        conversion.origins[address] = conversion.variable(name)
        conversion.note("todo", at, f"Set {name}. In the export it was {address}.")
    return conversion.origins[address], url[origin.end() :]


def is_deployment(url: str) -> bool:
    """Whether a URL's host is one that only the exporter's own network knows."""
    origin = _ORIGIN.match(url)
    if origin is None:
        return False
    host = origin["host"].lower()
    try:
        return is_local(normal_host(host)) or bool(_INNER_HOST.fullmatch(host))
    except ValueError:
        return False
