"""Requests to a chat completions endpoint."""

from __future__ import annotations

from typing import Any

from twincast_runtime.spec import Model, Template

from ...source.document import KeyPath
from ...source.providers.openai_compatible import OpenAiCompatibleBlock
from ..context import Context
from ..requests import JSON_CONTENT_TYPE, freeze_headers, freeze_query
from ..templates import Place, constant, freeze_field, object_of, path, text, verbatim
from ..urls import freeze_url
from .provider import Provider, Purpose, freeze_extra, model_delivery

_ENDPOINT = "/chat/completions"
# Servers refuse these in a request that offers no tools.
_TOOL_SETTINGS = ("tool_choice", "parallel_tool_calls")


def _freeze(context: Context, block: OpenAiCompatibleBlock, at: KeyPath, purpose: Purpose) -> Model:
    url_place = Place((*at, "base_url"))
    if block.base_url.rstrip("/").endswith(_ENDPOINT):
        cause = f"`base_url` ends in {_ENDPOINT}, which is added to it."
        context.report(url_place.at, "invalid-url", cause, f"Remove {_ENDPOINT}.")
    url, query = freeze_url(context, block.base_url, url_place, endpoint=_ENDPOINT)
    return {
        "provider": "openai-compatible",
        "name": block.name,
        "request": {
            "method": "POST",
            "url": url,
            "query": query + freeze_query(context, block.query, Place((*at, "query"))),
            "headers": list(_headers(context, block, at).items()),
            "body": _body(context, block, at, purpose),
        },
        "delivery": model_delivery(purpose),
    }


def _headers(context: Context, block: OpenAiCompatibleBlock, at: KeyPath) -> dict[str, Template]:
    headers = freeze_headers(context, block.headers, Place((*at, "headers")))
    headers.setdefault("content-type", JSON_CONTENT_TYPE)
    if not block.api_key:
        return headers
    place = Place((*at, "api_key"), encoding="none", credential=True)
    if "authorization" in headers:
        cause = "Both `api_key` and a header set Authorization."
        context.report(place.at, "conflicting-keys", cause, "Remove one of the two.")
    key = freeze_field(context, block.api_key.strip(), place)
    if key["kind"] == "text":
        headers["authorization"] = text(["Bearer ", *key["parts"]])
    return headers


def _body(
    context: Context, block: OpenAiCompatibleBlock, at: KeyPath, purpose: Purpose
) -> Template:
    members: dict[str, Template] = {
        "model": freeze_field(context, block.name, Place((*at, "name"), encoding="json")),
        "messages": path("messages"),
    }
    if block.temperature is not None:
        members["temperature"] = constant(block.temperature)
    if block.max_tokens is not None:
        members["max_tokens"] = constant(block.max_tokens)
    reserved = [*members, "tools", "stream"]
    if block.stream:
        members["stream"] = constant(True)
        members["stream_options"] = constant({"include_usage": True})
    members |= freeze_extra(context, block, at, reserved)
    if purpose.reply_schema is None:
        members["tools"] = {"kind": "verbatim", "json": path("tools")}
        return object_of(members)
    for setting in _TOOL_SETTINGS:
        members.pop(setting, None)
    json_schema: dict[str, Template] = {
        "name": constant(purpose.reply_name),
        "schema": verbatim(purpose.reply_schema),
    }
    members["response_format"] = object_of(
        {"type": constant("json_schema"), "json_schema": object_of(json_schema)}
    )
    return object_of(members)


def _declare(name: str, description: str, input_schema: Any) -> Any:
    function = {"name": name, "description": description, "parameters": input_schema}
    return {"type": "function", "function": function}


PROVIDER = Provider(OpenAiCompatibleBlock, _freeze, _declare)
