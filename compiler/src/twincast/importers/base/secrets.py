"""Finds the keys that people type into code, prompts and requests, by their names and shapes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ...freeze.base.credentials import hide_credentials, in_snake_case, names_credential

HIDDEN = "[hidden]"

_PASSWORD_NAME = re.compile(
    r"(password|passwd|pwd|secret|^(db|admin|user|smtp|mail|ftp|redis|mysql|pg)_?pass)$"
)
# These name a key only when the value looks like one.
_VAGUE_NAME = re.compile(
    r"(key|token|(^|_)(sign?|signature|auth|sid|[as]k|(app|session|secret)_?id))$"
)
_RANDOM = re.compile(
    r"""
      (?=[\w+/]{0,64}\d) (?=[\d+/]{0,64}[A-Za-z]) [A-Za-z\d+/]{16,}
    | [\da-f]{8} (-[\da-f]{4}){3} -[\da-f]{12}
    """,
    re.VERBOSE | re.ASCII,
)
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,64})"
_SCHEME = r"((Bearer|Basic|Token)\ )?"
# In code or JSON. A comma parts the arguments of `os.getenv`.
_QUOTED = rf"""
    {_NAME} \\?["']? \]? (\ *:\ *str)? \s{{0,8}} (?P<sign> [:=] | [!=]==? | (?<=["']), ) \s{{0,8}}
    [fb]? \\?["'`] {_SCHEME} (?P<value>[^\n"'`\\]{{4,4096}}) (?=\\?["'`])
"""
# As `requests` takes a user and a password.
_PAIRED = r"""(?P<name>auth) (?P<sign>=) \w*\(["'][^"'\n]*["'],\ *["'] (?P<value>[^\n"']{4,256})"""
# In a query, a cookie or a header.
_BARE = rf"{_NAME} (?P<sign>=|:\ ?) {_SCHEME} (?P<value>[\w.~%+/=-]{{6,4096}})"
_ASSIGNMENTS = [re.compile(each, re.VERBOSE | re.ASCII) for each in (_QUOTED, _PAIRED, _BARE)]
_WEBHOOK = re.compile(
    r"(hooks\.slack\.com/|discord(?:app)?\.com/api/webhooks/|/bot/v2/hook/|api\.telegram\.org/bot"
    r"|webhook\.office\.com/|hooks\.zapier\.com/|hook\.[\w.]*make\.com/)[\w/:@.-]{16,}"
)
# Those of Dify itself, and of the services that its users often call.
_PREFIXED = re.compile(
    r"\b((app|dataset|tvly(-\w{3,4})?|xai|pplx|fc|mk)-|(gsk|jina|ntn|secret)_)(?=\w{0,64}[\dA-Z])[A-Za-z\d]{24,}[\w-]*",
    re.ASCII,
)
_WORD = re.compile(r"[\w.~+/=-]+", re.ASCII)


def is_key(name: str, value: Any) -> bool:
    """Whether the value of a setting, a header or a variable must not be copied."""
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else ((name, item) for item in value)
        return any(is_key(*member) for member in members)
    if value in (None, "") or isinstance(value, bool):
        return False
    words, text = _words(name), str(value)
    is_named = names_credential(name) or (len(text) >= 6 and _names_key(words))
    return is_named or _is_key_in_text(name, text) or hide(text) != text


def is_webhook(url: str) -> bool:
    """Whether the address is itself the credential."""
    return bool(_WEBHOOK.search(url))


def may_hold_key(text: str) -> bool:
    """Whether the text has a word that could as well be a key as an id."""
    return any(_RANDOM.fullmatch(word) for word in re.findall(r"[A-Za-z\d]{28,}", text))


def hide(text: str, known: Iterable[str] = (), name: str = "") -> str:
    """The text without its keys, of which some are `known`, or betrayed by the text's `name`."""
    for key in sorted(filter(_looks_made_up, known), key=lambda each: (-len(each), each)):
        text = re.sub(rf"(?<![A-Za-z\d]){re.escape(key)}(?![A-Za-z\d])", HIDDEN, text)
    text = hide_credentials(_PREFIXED.sub(HIDDEN, _WEBHOOK.sub(rf"\1{HIDDEN}", text)), HIDDEN)
    for pattern in _ASSIGNMENTS:
        text = pattern.sub(_without_value, text)
    return _WORD.sub(lambda word: _unless_key(name, word[0]), text) if name else text


def _unless_key(name: str, word: str) -> str:
    return HIDDEN if _RANDOM.search(word) and _is_key_in_text(name, word) else word


def _without_value(found: re.Match[str]) -> str:
    name, value = found["name"], found["value"]
    is_assigned = found["sign"] != "," and found[0].removesuffix(value)[-1] in "\"'`"
    is_password = is_assigned and (
        (name == "auth" and "(" in found[0]) or _PASSWORD_NAME.search(_words(name))
    )
    is_description = not value.isascii() or re.search(r"pass|secret|string|text", value, re.I)
    is_filled_in = "{" in value or HIDDEN in value or value.startswith(("<", "$"))
    if not is_filled_in and (_is_key_in_text(name, value) or (is_password and not is_description)):
        return found[0].removesuffix(value) + HIDDEN
    return found[0]


def _is_key_in_text(name: str, value: str) -> bool:
    """In free text, a name alone proves nothing: `token = "next"` is common in code."""
    words = _words(name)
    if _names_key(words):
        return _looks_made_up(value)
    return bool(_VAGUE_NAME.search(words) and _RANDOM.search(value)) and " " not in value


def _names_key(words: str) -> bool:
    return names_credential(words) or bool(_PASSWORD_NAME.search(words))


def _looks_made_up(value: str) -> bool:
    """Whether a value mixes letters with digits, or is long and no phrase."""
    if not value.isascii() or " " in value:
        return False
    is_mixed = bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))
    is_jumbled = value.isdigit() or len(re.findall(r"[a-z][A-Z]", value)) > 2
    return (is_mixed and len(value) >= 6) or (is_jumbled and len(value) >= 16)


def _words(name: str) -> str:
    """`apiKey2` as `api_key`."""
    return in_snake_case(name).rstrip("_0123456789")
