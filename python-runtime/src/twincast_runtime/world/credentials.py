"""Finding the credentials inside a secret value, which a service may quote without the rest.

A part counts by its place, as a password does, or by its name, as `token=` does. Any other part
counts unless it reads as ordinary text, which replies must keep.
"""

from __future__ import annotations

import re
from binascii import a2b_base64

from ..values.text import length
from .escapes import PERCENT, decode

SHORTEST = 8
"""A shorter secret turns up in ordinary text, so replies keep it."""

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.:-]*://(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(.*)", re.DOTALL)
# A whole header line may come before the scheme, as in the arguments of an MCP server.
_SCHEME = re.compile(r"(?:[A-Za-z-]+: *)?([A-Za-z][A-Za-z0-9._-]*:?) +([^ ].*)", re.DOTALL)
_USER_AND_PASSWORD = re.compile(r"[^ :=\"]*:(?!//)[^ ]*")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{8,}={0,2}")
_UNREADABLE = re.compile("[\x00-\x1f\x7f\ufffd]")
# `name=value`, `name="value"` or `"name": "value"`, anywhere in a text.
_FIELD = re.compile(
    r"""(?<![\w.-])([\w.-]+)(?: ?= ?|["']: *)(?:"([^"]*)"|'([^']*)'|([^ ;,&"]+))""", re.ASCII
)
_CREDENTIAL_NAME = re.compile(
    r"auth|basic|bearer|cred|jwt|key|pass|pwd|secret|sess|sid|sig|token", re.ASCII | re.IGNORECASE
)
_DESCRIPTIVE_NAME = re.compile(
    r"(?:ur[il]|method|type|version|headers)\Z", re.ASCII | re.IGNORECASE
)

_SHORTEST_PIECE = 16
_LONGEST_ORDINARY = 19
_WORD = "(?:[A-Z]?[a-z]{2,14}(?:[A-Z][a-z]{3,13})*|[A-Z]{2,14}|v[0-9](?:alpha|beta)?)[0-9]{0,2}"
_ORDINARY = re.compile(f"(?:{_WORD}|[0-9]+)(?:[-_./, ](?:{_WORD}|[0-9]{{1,4}}))*")
_UNPRONOUNCEABLE = re.compile("[b-df-hj-np-tv-xz]{6}", re.ASCII | re.IGNORECASE)


def credentials_in(value: str) -> list[str]:
    """The parts of a secret that are secrets by themselves, of any length."""
    parts = _in_value(value)
    return [*parts, *(decode(part, PERCENT, False).text for part in [value, *parts])]


def host_in(value: str) -> str:
    """The host of a URL, without its port. It is empty for any other value."""
    url = _URL.fullmatch(value)
    return re.sub(r":[0-9]*\Z", "", url[2]) if url else ""


def _is_ordinary(text: str) -> bool:
    """Whether the text is a few words, a number or a date, such as `incoming-webhook`."""
    if length(text) > _LONGEST_ORDINARY:
        return False
    return text == "" or bool(_ORDINARY.fullmatch(text) and not _UNPRONOUNCEABLE.search(text))


def _in_value(value: str) -> list[str]:
    if url := _URL.fullmatch(value):
        parts = [value.rstrip("/"), *_in_url(url[1] or "", url[3], url[4])]
    else:
        parts = _in_token(value) + _in_pairs(value.split(";") + re.split("[;,&]", value))
    for name, *spellings in _FIELD.findall(value):
        field = "".join(spellings)
        if _is_credential_name(name):
            parts += _named(name, field) + _in_token(field)
    return parts


def _in_url(userinfo: str, path: str, rest: str) -> list[str]:
    """With no credential in its other parts, even a path of plain words is what the URL hides."""
    segments = path.split("/") + re.split("[/:;=@,]", path)
    parts = [part for segment in segments for part in _named("", segment)]
    is_path_secret = bool(parts)
    parts += _in_userinfo(userinfo)
    for field in re.split("[?&#]", rest):
        if "=" in field:
            parts += _in_pairs([field, field.replace("+", " ")])
        elif not _is_ordinary(field):
            parts.append(field)
    if is_path_secret or not parts:
        parts += [path.rstrip("/"), path.strip("/") if is_path_secret else ""]
    return [*parts, path + rest] if rest else parts


def _in_token(value: str) -> list[str]:
    """What follows a scheme such as `Bearer`, and what lies in `user:password` or its base64."""
    parts = []
    if scheme := _SCHEME.fullmatch(value):
        value = scheme[2]
        parts += _named(scheme[1], value)
    if _USER_AND_PASSWORD.fullmatch(value):
        return parts + _in_userinfo(value)
    digits = value.rstrip("=")
    if _BASE64.fullmatch(value) and len(digits) % 4 != 1:
        decoded = a2b_base64(digits + "==").decode(errors="replace")
        if not _UNREADABLE.search(decoded):
            parts += [digits, *_in_userinfo(decoded)]
    return parts


def _in_userinfo(userinfo: str) -> list[str]:
    """Beside a real password the user is a name, which replies show. Otherwise it may be a key."""
    if not userinfo:
        return []
    user, _, password = userinfo.partition(":")
    is_filler = length(password) <= 1 or password.startswith(("x-oauth", "api_token"))
    if is_filler and not _is_ordinary(user):
        return [userinfo, user]
    return [userinfo, password] if password else []


def _in_pairs(pairs: list[str]) -> list[str]:
    """Cookies, or a query's fields. A value too short to be removed alone goes with its name."""
    parts = []
    for pair in pairs:
        name, _, value = pair.strip(" ").partition("=")
        parts += _named(name, value.strip('"'))
        if 0 < length(value) < SHORTEST and _is_credential_name(name):
            parts.append(f"{name}={value}")
    return parts


def _named(name: str, value: str) -> list[str]:
    is_credential = value and (_is_credential_name(name) or not _is_ordinary(value))
    return [value, *_pieces(value)] if is_credential else []


def _pieces(credential: str) -> list[str]:
    """A key without its number, signature, extension or padding, as in `12|KEY` and `s:KEY.sig`.

    Base64 of JSON stays, since all of an issuer's JWTs begin alike.
    """
    pieces = re.split("[|:.=]", decode(credential, PERCENT, False).text)
    long = [piece for piece in pieces if length(piece) >= _SHORTEST_PIECE]
    return [piece for piece in long if not _is_ordinary(piece) and not piece.startswith("eyJ")]


def _is_credential_name(name: str) -> bool:
    return bool(_CREDENTIAL_NAME.search(name) and not _DESCRIPTIVE_NAME.search(name))
