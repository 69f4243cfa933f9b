"""The MCP tools that a scenario leaves to their real servers, and what of the user's they get."""

from __future__ import annotations

import os
from collections.abc import Iterator

from twincast_runtime.spec import McpCall, Spec, Workflow

from .endpoints import objects_in
from .scenario import Scenario, Script

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_NETWORK = (*_PROXIES, *map(str.lower, _PROXIES), "SSL_CERT_FILE")


def real_calls(spec: Spec, scenario: Scenario) -> list[McpCall]:
    """The tools that the scenario can call and does not list.

    All others are rerouted, so scenarios that need no server have equal variables.
    """
    calls = list(_reachable(spec, spec, scenario))
    listed = {call["source"] for call, is_listed in calls if is_listed}
    return [call for call, _ in calls if call["source"] not in listed]


def users_settings() -> dict[str, str]:
    """What it takes to find a server's command, or to reach its address."""
    from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS

    names = (*DEFAULT_INHERITED_ENV_VARS, *_NETWORK)
    return {name: os.environ[name] for name in names if name in os.environ}


def with_users_values(spec: Spec, scenario: Scenario) -> Scenario:
    """A made-up value is of no use to a real server, so its variables are the user's if set."""
    parts = objects_in(real_calls(spec, scenario))
    names = {part["name"] for part in parts if part.get("kind") == "variable"}
    values = {
        name: os.environ.get(name)
        for variable in spec["variables"]
        if (name := variable["name"]) in names and (name in os.environ or not variable["required"])
    }
    return scenario.model_copy(update={"env": values | scenario.env}) if values else scenario


def _reachable(spec: Spec, workflow: Workflow, script: Script) -> Iterator[tuple[McpCall, bool]]:
    """Each MCP tool that a run may call, and whether the script lists it."""
    called = {name for reply in script.model for name, _ in reply.calls()}
    for tool in workflow["tools"]:
        entries = script.tools.get(tool["name"])
        if workflow["agent"] and entries is None and tool["name"] not in called:
            continue
        if tool["call_kind"] == "mcp":
            yield tool["call_spec"], entries is not None
        elif tool["call_kind"] == "workflow":
            callee = spec["workflows"][tool["call_spec"]["workflow"]]
            for entry in entries if isinstance(entries, list) else [entries or Script()]:
                yield from _reachable(spec, callee, entry)
