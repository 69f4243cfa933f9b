"""What a node may refer to while it is frozen, and what the module of a kind of node supplies."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from twincast_runtime.spec import StateMember, Template

from ...diagnostics import suggest
from ...source.document import KeyPath
from ...source.graph import ModelNodeEntry, NodeEntry
from ..base.context import Context
from ..base.scopes import Scope
from ..base.templates import TemplateSite
from ..base.toolbox import FrozenTool, Toolbox
from ..tools.names import distinct_name


class NodeCall(NamedTuple):
    """The tool that a node becomes, or None after a mistake, and the arguments for it."""

    tool: FrozenTool | None
    arguments: Template


LowerModelNode: TypeAlias = Callable[
    [Context, str, ModelNodeEntry, TemplateSite, Toolbox], NodeCall
]
"""Makes a model node a sub-workflow. It is handed down, as that takes the freezing of agents."""


@dataclass(frozen=True)
class GraphOutline:
    """The workflow's tools and state, and the values and nodes that are in sight.

    `node_tools` collects the tools that model nodes and code nodes become. `depth` counts the
    blocks around, and `is_parallel` says that one of them makes passes side by side.
    """

    toolbox: Toolbox
    scope: Scope
    state: Mapping[str, StateMember]
    lower_model_node: LowerModelNode
    names: Collection[str] = ()
    depth: int = 0
    is_parallel: bool = False
    node_tools: dict[str, FrozenTool] = field(default_factory=dict)

    def has_node(self, context: Context, name: str, at: KeyPath) -> bool:
        if name not in self.names:
            context.report(
                at, "unknown-node", f"There is no node `{name}`.", suggest(name, self.names)
            )
        return name in self.names

    def tool_name(self, site: TemplateSite) -> str:
        """The name for the tool that the node at `site` becomes: its own, unless that is taken."""
        return distinct_name(str(site.at[-1]), [*self.toolbox.tools, *self.node_tools])


class NodeKind(NamedTuple):
    """How one kind of node is read and frozen.

    `freeze` returns the node's `kind` and the members that the kind adds.
    """

    entry: type[NodeEntry]
    freeze: Callable[[Context, Any, TemplateSite, GraphOutline], dict[str, Any]]
