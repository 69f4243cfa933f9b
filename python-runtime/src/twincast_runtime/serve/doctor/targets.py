"""All that a snapshot may contact, sub-workflows included."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, cast

from ...spec import Delivery, McpCall, Model, Spec, TextTemplate, Workflow, models_of, tool_traits
from ...spec.requests import HttpCall
from ...values.json import Json, canonical, sorted_keys


class Endpoint(NamedTuple):
    """An HTTP address to check, under the name that its finding shows."""

    name: str
    url: TextTemplate
    delivery: Delivery


def endpoints_of(spec: Spec) -> list[Endpoint]:
    """Each once, though model nodes share their graph's model and tools."""
    endpoints = []
    for workflow in _workflows(spec):
        for call in _calls(workflow):
            delivery = call["delivery"]
            endpoints.append(Endpoint(delivery["source"], call["request"]["url"], delivery))
            if delivery["auth"] is not None and delivery["auth"]["kind"] == "oauth2":
                name = f"{delivery['source']} (token)"
                endpoints.append(Endpoint(name, delivery["auth"]["request"]["url"], delivery))
    return list({_identity(endpoint): endpoint for endpoint in endpoints}.values())


def servers_of(spec: Spec) -> list[list[McpCall]]:
    """The calls of each MCP server, one for each tool."""
    servers: dict[str, dict[str, McpCall]] = {}
    for workflow in _workflows(spec):
        for tool in workflow["tools"]:
            if call := tool_traits(tool).mcp:
                servers.setdefault(call["delivery"]["source"], {})[call["tool"]] = call
    return [list(calls.values()) for calls in servers.values()]


def _identity(endpoint: Endpoint) -> str:
    return canonical([endpoint.name, cast("Json", endpoint.url)])


def _workflows(spec: Spec) -> list[Workflow]:
    return [spec, *(spec["workflows"][key] for key in sorted_keys(spec["workflows"]))]


def _calls(workflow: Workflow) -> Iterator[Model | HttpCall]:
    for use in models_of(workflow):
        yield use.model
    for traits in map(tool_traits, workflow["tools"]):
        yield from filter(None, (traits.embed, traits.request))
