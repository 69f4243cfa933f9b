"""Converts the file's text to a workflow's, with its variables, secrets and addresses.

docker-agent runs `${…}` as JavaScript. Here the usual forms are recognised, and none is run.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from urllib.parse import unquote

from ...freeze.base.credentials import names_credential
from ...source.templates import VARIABLE_NAME
from ..base.conversion import Conversion, JsonObject
from ..base.names import HIDING_NAMES
from ..base.secrets import HIDDEN, hide, is_key
from ..base.texts import escaped, is_deployment, secret, secret_value, split_origin
from .secrets import hide_in_command, is_secret_name

PLACEHOLDER = re.compile(r"\$\{(?P<inner>[^{}]*)\}")
ENV_PLACEHOLDER = re.compile(r"\$\{(?P<inner>\s*env\.[^{}]*)\}")
SHELL_PLACEHOLDER = re.compile(rf"\$\{{(?P<inner>[^{{}}]*)\}}|\$(?P<bare>{VARIABLE_NAME})")
_REFERENCE = re.compile(
    rf"""\s*(?:env\.)?(?P<name>{VARIABLE_NAME})
    (?:\s*(?:\|\||\?\?)\s*(?P<quote>['"])(?P<default>[^'"\\]*)(?P=quote)\s*|:-(?P<shell>.*)|\s*)""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(
    rf"\s*(?:encodeURIComponent\(\s*({VARIABLE_NAME})\s*\)|({VARIABLE_NAME}))\s*"
)
_USER = re.compile(
    r"(?P<scheme>https?://)(?P<name>[^/@:]*)(:(?P<password>[^/@]*))?@", re.IGNORECASE
)
# Hosted MCP servers and webhooks put their key in the path.
_RANDOM_SEGMENT = re.compile(r"(?<=/)(?=[\w=-]*\d[A-Za-z][\w=-]*\d[A-Za-z])[\w=-]{32,}(?=/|$)")


def without_keys(conversion: Conversion, text: str, at: str) -> str:
    hidden = hide(text)
    if hidden != text:
        conversion.note("todo", at, f"What looked like a key in {at} was replaced by {HIDDEN}.")
    return hidden


def frozen_text(conversion: Conversion, text: str, at: str) -> str:
    """Converts a prompt or a description, which no variable may change."""

    def fill(match: re.Match[str]) -> str:
        if not re.search(r"\benv\.", match["inner"]):
            return match[0]
        reference = _REFERENCE.fullmatch(match["inner"])
        if reference and reference["default"] is not None and not is_secret_name(reference["name"]):
            conversion.note("changed", at, f"{match[0]} is frozen as its default.")
            return reference["default"]
        shown = f"${{env.{reference['name']}}}" if reference else match[0]
        advice = "is plain text here, since prompts and descriptions are frozen. Write it out."
        conversion.note("todo", at, f"{shown} {advice}")
        return shown

    return escaped(PLACEHOLDER.sub(fill, without_keys(conversion, text, at)))


def request_text(
    conversion: Conversion,
    text: str,
    at: str,
    name: str = "",
    *,
    arguments: Collection[str] = (),
    syntax: re.Pattern[str] = PLACEHOLDER,
) -> str:
    """Converts a part of a request or of a command, in which variables stay.

    `name` is the header, option or variable that it is the value of. `syntax` finds the variables.
    """
    if _holds_key(name, text, syntax):
        return secret_value(conversion, name or "secret", text, at)
    pieces, position = [], 0
    for match in syntax.finditer(text):
        inner = match["inner"] if match["inner"] is not None else match["bare"]
        if (argument := _argument(inner)) in arguments:
            is_plain = argument not in HIDING_NAMES
            value = f"{{{{ {argument if is_plain else f'$.{argument}'} }}}}"
        else:
            value = _variable(conversion, inner, at, name)
        pieces += [escaped(text[position : match.start()]), value]
        position = match.end()
    return "".join([*pieces, escaped(text[position:])])


def _holds_key(name: str, text: str, syntax: re.Pattern[str]) -> bool:
    literals = PLACEHOLDER.sub("${X}", syntax.sub("${X}", text))
    if "${X}" not in literals and text and (is_secret_name(name) or is_key(name, text)):
        return True
    is_keyed_address = "://" in literals and _RANDOM_SEGMENT.search(literals)
    return bool(is_keyed_address) or hide(hide_in_command(literals), name=name) != literals


def arguments_in(text: str, arguments: Collection[str]) -> list[str]:
    names = (_argument(match["inner"]) for match in PLACEHOLDER.finditer(text))
    return [name for name in names if name in arguments]


def computes_with(text: str, arguments: Collection[str]) -> bool:
    """Whether JavaScript in the text does more with an argument than put it in."""
    return any(
        set(re.findall(rf"(?<![\w.]){VARIABLE_NAME}", match["inner"])) & set(arguments)
        and _argument(match["inner"]) not in arguments
        for match in PLACEHOLDER.finditer(text)
    )


def request_url(
    conversion: Conversion, url: str, at: str, arguments: Collection[str] = ()
) -> tuple[str, JsonObject]:
    """A URL with no secret in it, and the `auth` block for the user that it named."""
    auth: JsonObject = {}
    url = url.strip().partition("#")[0]
    if user := _USER.match(url):
        auth = {"basic": _basic(conversion, user, at)}
        url = user["scheme"] + url[user.end() :]
    origin, rest = split_origin(conversion, url, at)
    path, query = _split_query(rest)
    first, *others = _RANDOM_SEGMENT.split(path)
    converted = origin + request_text(conversion, first, at, arguments=arguments)
    for other in others:
        converted += secret(conversion, "url_key", at)
        converted += request_text(conversion, other, at, arguments=arguments)
    pairs = []
    for pair in filter(None, query.split("&")):
        key, equals, value = pair.partition("=")
        key_text = request_text(conversion, key, at, arguments=arguments)
        pairs.append(
            key_text + equals + request_text(conversion, value, at, key, arguments=arguments)
        )
    return converted + ("?" + "&".join(pairs) if pairs else ""), auth


def _split_query(url: str) -> tuple[str, str]:
    masked = PLACEHOLDER.sub(lambda match: "x" * len(match[0]), url)
    end = len(masked.partition("?")[0])
    return url[:end], url[end + 1 :]


def _basic(conversion: Conversion, user: re.Match[str], at: str) -> JsonObject:
    if not user["password"]:
        return {"user": request_text(conversion, user["name"], at, "token")}
    password = request_text(conversion, user["password"], at, "password")
    return {"user": request_text(conversion, unquote(user["name"]), at), "password": password}


def _argument(expression: str) -> str:
    match = _ARGUMENT.fullmatch(expression)
    return match[1] or match[2] if match else ""


def _variable(conversion: Conversion, expression: str, at: str, name: str) -> str:
    reference = _REFERENCE.fullmatch(expression)
    if reference is None:
        variable = conversion.unused_name(name or "value")
        advice = f"Set {variable} to what the JavaScript in {at} gave. No expression is run here."
        conversion.note("todo", at, advice)
        return conversion.variable(variable)
    variable = reference["name"]
    default = reference["shell"] if reference["default"] is None else reference["default"]
    is_secret = is_secret_name(name) or is_secret_name(variable)
    if default and (
        is_secret
        or _holds_key(variable, default, PLACEHOLDER)
        or is_deployment(default)
        or default.startswith(("/", "~"))
    ):
        advice = f"Set {variable}. Its default was a secret, or a place on one machine."
        conversion.note("todo", at, advice)
        default = None
    placeholder = conversion.variable(
        variable, default=default and escaped(default), optional=default == ""
    )
    if is_secret:
        # An earlier use may have given it a default, which a secret may not have.
        conversion.variables[variable].pop("default", None)
        if not names_credential(name):
            conversion.variables[variable]["secret"] = True
    return placeholder
