"""The HTTP node, which becomes a tool and a node that calls it."""

from __future__ import annotations

import copy
import re

from .....freeze.http.requests import ENGINE_HEADERS, HEADER_NAME
from .....freeze.tools.http import METHODS
from .....source.writing import yaml_text
from ....base.conversion import JsonObject, without_empty
from ....base.secrets import HIDDEN, hide, is_key
from ...canvas import REFERENCE, selectors_in
from ...host import (
    Argument,
    args_section,
    argument_for,
    call_entry,
    declare_function,
    lend,
    schemas_of,
)
from ...names import ascii_slug, identifier
from ...step import Step
from .address import convert_address
from .bodies import body_items, convert_body
from .request import Inexpressible, Request, lines_of

_SECONDS = 600
_OUTPUTS = {"body": "string", "status": "number", "files": "array[file]"}
_ESCAPED = (
    "A value is escaped for its place in a request: in a URL, even `/` and `?`, and in a JSON "
    "body. Remove any escaping that earlier nodes do. Outside quotes, a text must hold whole JSON."
)


def convert_http(step: Step) -> None:
    try:
        # On a copy first, so that an attempt that fails leaves no variable and no note behind.
        _request(Request(copy.deepcopy(step)))
    except Inexpressible as reason:
        entry = _for_the_host(step, str(reason))
    else:
        entry = _with_a_tool(step)
    node = step.call(
        entry, lambda given: {key.removesuffix("_code"): each for key, each in given.items()}
    )
    step.data.skip(
        "variables", "timeout", "authorization", "body", "headers", "params", "url", "method"
    )
    if step.data.raw("ssl_verify") is False:
        step.note("todo", "Certificates are always checked. Set SSL_CERT_FILE for a private one.")
    for output, dify_type in _OUTPUTS.items():
        step.give("status_code" if output == "status" else output, f"{node}.{output}", dify_type)


def _with_a_tool(step: Step) -> JsonObject:
    request = Request(step)
    http = _request(request)
    retries = step.data.child("retry_config").get("retry_enabled", False)
    response = "ok" if retries or step.data.text("error_strategy") else "any"
    schemas = schemas_of(request.arguments)
    words = re.findall(r"[A-Za-z][\w-]+", re.sub(r"\{.*?\}|https?", "", http["url"]))
    name = ascii_slug(step.node.title, " ".join([http["method"], *words[-1:]]))
    tool = step.draft.add_tool(name, {**args_section(schemas), "http": http, "response": response})
    if http["method"] in ("GET", "HEAD"):
        step.note("changed", "A GET or HEAD request is tried three times if the server fails.")
    if request.arguments:
        step.note("changed", _ESCAPED)
    return call_entry(tool, request.arguments)


def _request(request: Request) -> JsonObject:
    data = request.step.data
    method = data.text("method").upper() or "GET"
    if method not in METHODS:
        raise Inexpressible(f"has the method {method}")
    address, pairs = convert_address(request, data.text("url").strip())
    parameters = lines_of(data.text("params"))
    if parameters and pairs:
        request.step.note("dropped", "The URL's own query, which Dify replaces by the parameters.")
    query = request.fields(parameters or pairs)
    headers, auth = _headers(request)
    body = convert_body(request, data.child("body"), method)
    if "multipart" in body:
        headers = {name: each for name, each in headers.items() if name.lower() != "content-type"}
    if "hosts" in address and request.has_secret:
        raise Inexpressible("sends a secret to a host that the run chooses")
    timeout = data.child("timeout")
    seconds = timeout.number("read") or timeout.number("max_read_timeout") or _SECONDS
    keys = {
        "method": method,
        **address,
        **without_empty({"query": query, "headers": headers, "auth": auth}),
    }
    return {**keys, **body, "timeout": seconds}


def _headers(request: Request) -> tuple[JsonObject, JsonObject]:
    step = request.step
    given = {name.lower(): (name, value) for name, value in lines_of(step.data.text("headers"))}
    authorization = step.data.child("authorization")
    settings = authorization.child("config")
    key = settings.text("api_key") if authorization.text("type") == "api-key" else ""
    key_header = settings.text("header") or "Authorization"
    if key:
        given.pop(key_header.lower(), None)
    headers = {}
    for name, value in given.values():
        if name.lower() in ENGINE_HEADERS or not HEADER_NAME.fullmatch(request.fixed_name(name)):
            step.note("dropped", "A header that the engine sets, or whose name is not valid.")
        else:
            headers[name] = request.text(" ".join(value.split()), name)
    if not key:
        return headers, {}
    if settings.text("type") == "basic" and ":" in key and key_header.lower() == "authorization":
        user, _, password = key.partition(":")
        if all(step.declared([each]).secret for each in REFERENCE.findall(key)):
            return headers, {
                "basic": {
                    "user": request.text(user, "user"),
                    "password": request.text(password, "password"),
                }
            }
        raise Inexpressible("signs in with a name or a password of the run")
    scheme = {"bearer": "Bearer ", "basic": "Basic "}.get(settings.text("type"), "")
    if scheme == "Basic ":
        step.note("todo", "A key for Basic authentication is sent as it is, so give it in base64.")
    return headers | {request.fixed_name(key_header): scheme + request.text(key, "api_key")}, {}


def _for_the_host(step: Step, reason: str) -> JsonObject:
    arguments: dict[str, Argument] = {}
    settings = {key: step.data.raw(key) for key in ("method", "url", "params", "headers", "body")}
    for selector in dict.fromkeys(selectors_in([[settings], [step.data.raw("authorization")]])):
        value = step.value(list(selector), may_be_secret=True)
        if not value.secret:
            arguments[identifier(selector[-1], arguments)] = argument_for(value)
    schemas = schemas_of(arguments)
    name = declare_function(
        step, (step.node.id,), ascii_slug(step.node.title, "request"), step.node.title, schemas
    )
    file = f"host/{name}.yaml"
    body = step.data.child("body")
    items = [
        (each.text("key"), each.text("value") or str(each.raw("file") or ""))
        for each in body_items(body)
    ]
    settings |= {key: _shown(lines_of(step.data.text(key))) for key in ("params", "headers")}
    settings["body"] = {body.text("type"): _shown(items)} if items else None
    described = yaml_text(
        without_empty(settings), "The request as Dify made it, without its keys.", to_edit=True
    )
    step.draft.conversion.texts[file] = step.draft.without_keys(described, file)
    lend(step, name, f"The request, in {file}, {reason}.", _OUTPUTS)
    return call_entry(name, arguments)


def _shown(pairs: list[tuple[str, str]]) -> JsonObject:
    def shown(name: str, value: str) -> str:
        is_whole = name and not REFERENCE.search(value) and is_key(name, value)
        return HIDDEN if is_whole else hide(value, name=name)

    return {name or "text": shown(name, value) for name, value in pairs}
