"""Finds the `mcp` entries of a workflow and of its sub-workflows, without needing a lock."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from twincast_runtime.spec import VariableContract

from ..freeze.base.context import ServerToAsk, Shared
from ..freeze.spec import freeze_spec
from ..source.document import read_document


@dataclass(frozen=True)
class Survey:
    """The servers to ask, and the workflow files that were searched for them.

    `files` includes those with no server, and `variables` holds only what the servers use.
    """

    files: list[Path]
    servers: list[ServerToAsk]
    variables: list[VariableContract]


def survey(file: Path) -> Survey:
    """Finds the servers. Raises WorkflowError, so none is started for a workflow with a mistake."""
    servers: list[ServerToAsk] = []
    shared = Shared(servers_to_ask=servers)
    spec, _ = freeze_spec(read_document(file), shared)
    # A file that several agents hand off to is frozen more than once.
    servers = list({(each.document.path, each.name): each for each in servers}.values())
    used = {name for server in servers for name in server.variables}
    variables = [contract for contract in spec["variables"] if contract["name"] in used]
    return Survey([file, *(file for file, _ in shared.included)], servers, variables)
