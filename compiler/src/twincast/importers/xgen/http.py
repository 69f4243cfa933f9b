"""Converts the `http` kind of call."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import unquote

from ...freeze.base.credentials import names_credential
from ...source.templates import NAME
from ..base.conversion import Conversion, JsonObject, without_empty
from ..base.fields import Fields
from ..base.names import HIDING_NAMES
from ..base.texts import escaped, secret, split_origin
from .texts import named_value, request_text

_PATH_ARGUMENT = re.compile(r"\{([^{}/]+)\}")
_WHOLE_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")
_USER = re.compile(r"(?P<scheme>\w+://)(?P<name>[^/?#:]*)(?P<password>:[^/?#]*)?@")
_QUERY_PAIR = re.compile(r"(?<=[?&])([\w.-]+)=(?!\$\{|\{\{)[^&#]+")


def convert_http(conversion: Conversion, call: Fields, schema: JsonObject) -> JsonObject:
    """The tool's `http` block. It also adds the URL's arguments to `schema`, as required ones."""
    method = call.get("method", "POST").upper()
    url, auth = _without_user(conversion, call)
    in_url: list[str] = []
    request = {
        "method": method,
        "url": _url(conversion, url, call.at("url"), in_url),
        "headers": _headers(conversion, call),
        "auth": auth,
    }
    for name in in_url:
        schema.setdefault("properties", {}).setdefault(name, {"type": "string"})
        schema["required"] = list(dict.fromkeys([*schema.get("required", []), name]))
    arguments = {name: placeholder(name) for name in schema.get("properties", {})}
    secrets = call.child("secret_body_map")
    values = arguments | {
        name: conversion.variable(secrets.get(name, ""), secret=True) for name in secrets.members
    }
    query = request["query"] = _template(conversion, call, "query_template", values)
    if method not in ("GET", "HEAD", "DELETE"):
        body = _template(conversion, call, "body_template", values)
        if body or query:
            free = {name: value for name, value in arguments.items() if name not in in_url}
            request["body"] = body | {name: free[name] for name in free if name not in body}
        if any(value not in arguments.values() for value in body.values()):
            change = "A model's argument can no longer replace a constant of the body."
            conversion.note("changed", call.at("body_template"), change)
    call.skip("path_params", "node_id", "allow_internal")
    rule = "Tools may reach private addresses, but loopback only with TWINCAST_ALLOW_LOCAL."
    conversion.note("changed", call.path, rule)
    return without_empty(request)


def placeholder(name: str) -> str:
    is_plain = re.fullmatch(NAME, name) and name not in HIDING_NAMES
    path = name if is_plain else f"$[{json.dumps(name, ensure_ascii=False)}]"
    return f"{{{{ {path} }}}}"


def _without_user(conversion: Conversion, call: Fields) -> tuple[str, JsonObject]:
    url = call.get("url", "")
    user = _USER.match(url)
    if user is None:
        return url, {}
    password = secret(conversion, "password", call.at("url"))
    name = escaped(unquote(user["name"]))
    basic = {"user": name, "password": password} if user["password"] else {"user": password}
    return user["scheme"] + url[user.end() :], {"basic": basic}


def _url(conversion: Conversion, url: str, at: str, arguments: list[str]) -> str:
    def argument(match: re.Match[str]) -> str:
        arguments.append(match[1])
        return placeholder(match[1])

    def pair(match: re.Match[str]) -> str:
        is_secret = names_credential(match[1])
        return f"{match[1]}={secret(conversion, match[1], at)}" if is_secret else match[0]

    origin, rest = split_origin(conversion, url, at)
    rest = request_text(conversion, rest, at, lambda text: _PATH_ARGUMENT.sub(argument, text))
    return origin + _QUERY_PAIR.sub(pair, rest)


def _headers(conversion: Conversion, call: Fields) -> dict[str, str]:
    literal, mapped = call.child("headers"), call.child("secret_header_map")
    headers = {
        name: named_value(conversion, name, literal.text(name), literal.at(name))
        for name in literal.members
        if literal.raw(name) is not None
    }
    variables = {name: name for name in call.names("secrets_keys")}
    variables |= {name: mapped.get(name, "") for name in mapped.members}
    return headers | {
        name: conversion.variable(variable, secret=True) for name, variable in variables.items()
    }


def _template(conversion: Conversion, parent: Fields, key: str, values: JsonObject) -> JsonObject:
    """Converts a query or body. A placeholder counts only as a whole value, outside any list."""
    template = parent.child(key)
    converted = {}
    for name, value in template.members.items():
        match = _WHOLE_PLACEHOLDER.fullmatch(value) if isinstance(value, str) else None
        if isinstance(value, dict):
            converted[name] = _template(conversion, template, name, values)
        elif match is None:
            converted[name] = _constant(conversion, name, template.raw(name), template.at(name))
        elif match[1] in values:
            converted[name] = values[match[1]]
            template.skip(name)
    return converted


def _constant(conversion: Conversion, name: str, value: Any, at: str) -> Any:
    if isinstance(value, dict):
        return {key: _constant(conversion, key, member, at) for key, member in value.items()}
    if isinstance(value, list):
        return [_constant(conversion, name, item, at) for item in value]
    return named_value(conversion, name, value, at) if isinstance(value, str) else value
