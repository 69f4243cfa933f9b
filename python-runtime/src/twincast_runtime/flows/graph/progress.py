"""What a graph has done so far, and so which of its nodes may run."""

from __future__ import annotations

from typing import cast

from ...core.frame import DialogueSoFar
from ...spec import Edge, Node, NodeContract, node_traits
from ...values.json import Json
from ...values.template import ABSENT, Absent, Scope


class Progress:
    """The nodes that have run in a graph, or in one pass of a block, with their values and ports.

    Nodes that run side by side share it. The schedule keeps each from reading what another writes.
    """

    def __init__(
        self, scope: Scope, so_far: DialogueSoFar, outer: Progress | None = None, block: str = ""
    ) -> None:
        self.scope = dict(scope)
        self.so_far = so_far
        self.ports: dict[str, str | None] = dict(outer.ports) if outer else {}
        self.state: dict[str, Json] | None = outer.state if outer else None
        self._outer = outer
        self._block = block

    def inside(self, block: Node, scope: Scope) -> Progress:
        """The progress of a new pass of the block."""
        return Progress(scope, self.so_far, self, self.name_of(block))

    def name_of(self, node: NodeContract) -> str:
        """A node's name as events and messages give it: after those of the blocks around it."""
        return f"{self._block}/{node['name']}" if self._block else node["name"]

    def reaches(self, node: Node) -> bool:
        """Whether the node is to run. Ask when all that it waits for have run or been skipped."""
        choices = node_traits(node).choices
        if choices and not any(name in self.ports for name in choices):
            return False
        return all(map(self._is_taken, node["edges"]))

    def record(self, node: Node, value: Json | Absent) -> None:
        self.ports[node["name"]] = cast("str", value) if node_traits(node).ports else None
        if value is not ABSENT:
            self.scope[node["name"]] = value

    def change_state(self, changes: dict[str, Json]) -> None:
        """Passes only the changes outwards, where a chain beside this pass may have made others.

        `run` is replaced and not changed, since a node's value may be the old one.
        """
        self.state = {**(self.state or {}), **changes}
        self.scope["run"] = {**cast("dict[str, Json]", self.scope["run"]), "state": self.state}
        if self._outer:
            self._outer.change_state(changes)

    def _is_taken(self, edge: Edge) -> bool:
        return edge["source"] in self.ports and edge["port"] in (None, self.ports[edge["source"]])
