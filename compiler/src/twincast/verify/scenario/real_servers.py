"""The MCP tools that a scenario leaves to real servers, and the user's variables for those."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from twincast_runtime.spec import McpCall, Spec, Workflow, tool_traits

from . import Scenario, Script
from .endpoints import all_variables

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_NETWORK = (*_PROXIES, *map(str.lower, _PROXIES), "SSL_CERT_FILE")


class _Use(NamedTuple):
    """An MCP tool as a script treats it. A graph may call any of its tools."""

    call: McpCall
    is_listed: bool
    may_be_called: bool


def real_calls(spec: Spec, scenario: Scenario) -> list[McpCall]:
    """The unlisted MCP tools of each server on which the scenario may call an unlisted tool.

    All others are rerouted, so scenarios that need the same servers have equal variables.
    """
    uses = list(_uses(spec, spec, scenario))
    listed = {use.call["source"] for use in uses if use.is_listed}
    unlisted = [use for use in uses if use.call["source"] not in listed]
    servers = [use.call["server"] for use in unlisted if use.may_be_called]
    return [use.call for use in unlisted if use.call["server"] in servers]


def users_settings() -> dict[str, str]:
    """The user's variables that it takes to find a server's command, or to reach its address."""
    from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS

    names = (*DEFAULT_INHERITED_ENV_VARS, *_NETWORK)
    return {name: os.environ[name] for name in names if name in os.environ}


def with_users_values(spec: Spec, scenario: Scenario) -> Scenario:
    """Gives real servers' variables the user's values, since made-up ones are of no use there."""
    names = all_variables(real_calls(spec, scenario))
    values = {
        name: os.environ.get(name)
        for variable in spec["variables"]
        if (name := variable["name"]) in names and (name in os.environ or not variable["required"])
    }
    return scenario.model_copy(update={"env": values | scenario.env}) if values else scenario


def _uses(spec: Spec, workflow: Workflow, script: Script) -> Iterator[_Use]:
    called = {name for reply in script.model for name, _ in reply.calls()}
    scripts = script.with_those_of_nodes()
    entries = [(path[1], entry) for each in scripts for path, entry in each.tool_entries()]
    for tool in workflow["tools"]:
        is_listed = any(tool["name"] in each.tools for each in scripts)
        may_be_called = not workflow["agent"] or is_listed or tool["name"] in called
        traits = tool_traits(tool)
        if traits.mcp:
            yield _Use(traits.mcp, is_listed, may_be_called)
        elif traits.workflow and may_be_called:
            callee = spec["workflows"][traits.workflow]
            own: list[Script] = [entry for name, entry in entries if name == tool["name"]]
            for entry in own if is_listed else [Script()]:
                yield from _uses(spec, callee, entry)
