"""Builds a request from its frozen template and the values of the run."""

from __future__ import annotations

import re

from ..spec import FormTemplate, RequestTemplate, Template, TextTemplate
from ..values.json import JsonError
from ..values.template import Scope, as_text, evaluate
from ..values.url import parse_url
from ..values.work import Work, finish
from .effects import Fault, Request, Wire, fault
from .wire import header_wire, json_wire, pairs_wire, url_wire

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def build_request(template: RequestTemplate, scope: Scope) -> Request | Fault:
    return finish(building_request(template, scope))


def building_request(template: RequestTemplate, scope: Scope) -> Work[Request | Fault]:
    try:
        return (yield from _encode_request(template, scope))
    except JsonError:
        return fault("not_json")


def _encode_request(template: RequestTemplate, scope: Scope) -> Work[Request | Fault]:
    url = _address_wire(template["url"], scope)
    query = pairs_wire(template["query"], scope)
    values = [(name, header_wire(value, scope)) for name, value in template["headers"]]
    body = yield from _body_wire(template["body"], scope)
    if not isinstance(url, list):
        return url
    headers = [(name, wire) for name, wire in values if wire is not None]
    for name, wire in headers:
        if _has_control_character(wire):
            return fault("header_value", name=name)
    method = template["method"]
    return {"method": method, "url": url, "query": query, "headers": headers, "body": body}


def _address_wire(template: TextTemplate, scope: Scope) -> Wire | Fault:
    first = template["parts"][0]
    if isinstance(first, str) or first["kind"] == "variable":
        return url_wire(template, scope) or fault("path_value")
    chosen = as_text(evaluate(first, scope))
    return fault("url_value") if parse_url(chosen) is None else [chosen]


def _body_wire(body: Template | FormTemplate | None, scope: Scope) -> Work[Wire | None]:
    if body is None:
        return None
    if body["kind"] == "form":
        return pairs_wire(body["fields"], scope)
    return (yield from json_wire(body, scope))


def _has_control_character(wire: Wire) -> bool:
    return any(isinstance(piece, str) and _CONTROL_CHARACTER.search(piece) for piece in wire)
