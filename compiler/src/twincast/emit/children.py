"""Lists the MCP servers that a workflow starts as child processes. No package holds them."""

from typing import NamedTuple

from twincast.reach.spelling import spelled
from twincast_runtime.host.world import servers_of
from twincast_runtime.spec import Spec


class Child(NamedTuple):
    """An MCP server that a workflow starts. `command` has each `${VAR}` unresolved."""

    entry: str
    command: list[str]


def children_of(spec: Spec) -> list[Child]:
    return [
        Child(call["delivery"]["source"], [spelled(word) for word in call["server"]["command"]])
        for call, *_ in servers_of(spec)
        if call["server"]["transport"] == "stdio"
    ]
