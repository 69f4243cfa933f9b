"""The workflow that an export is becoming: the sections that all of its nodes add to."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeVar, cast

from twincast_runtime.values.json import Json

from ...freeze.graph.nodes import RESERVED_NAMES
from ...freeze.tools.names import MODEL_NAMES, distinct_name
from ...json_texts import map_texts
from ..base.conversion import Conversion, JsonObject
from ..base.secrets import HIDDEN, hide, may_hold_key
from ..base.texts import escaped
from .canvas import Node
from .names import slug
from .values import Value, joined, type_of

CONSTANTS = "constants"

Constant = TypeVar("Constant")


@dataclass
class Draft:
    """`values` has each variable of the export by its selector, and `used` those that are read.

    `keys` are the literal secrets that have been found. `model_nodes` each have a whole model
    block until the commonest is known. `file_tools` are by the id of the node that calls them,
    and `knowledge` has the folder of each knowledge base.
    """

    conversion: Conversion
    is_chat: bool
    nodes: dict[str, Node] = field(default_factory=dict)
    used: set[tuple[str, ...]] = field(default_factory=set)
    values: dict[tuple[str, ...], Value] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)
    constants: JsonObject = field(default_factory=dict)
    environment: JsonObject = field(default_factory=dict)
    state: JsonObject = field(default_factory=dict)
    tools: JsonObject = field(default_factory=dict)
    shared_tools: dict[tuple[str, ...], str] = field(default_factory=dict)
    file_tools: dict[str, JsonObject] = field(default_factory=dict)
    knowledge: dict[str, str] = field(default_factory=dict)
    model_nodes: list[JsonObject] = field(default_factory=list)
    file_inputs: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=lambda: {*RESERVED_NAMES, CONSTANTS, *MODEL_NAMES})

    def is_used(self, *selector: str) -> bool:
        return any(each[: len(selector)] == selector for each in self.used)

    def node_name(self, title: str) -> str:
        name = distinct_name(slug(title) or "node", self.names)
        self.names.add(name)
        return name

    def add_tool(self, name: str, entry: JsonObject) -> str:
        name = distinct_name(name, [*self.tools, *MODEL_NAMES])
        self.tools[name] = entry
        return name

    def shared_tool(self, key: tuple[str, ...], name: str, entry: JsonObject) -> str:
        """Adds the tool, unless an earlier node has under the same `key`."""
        if key not in self.shared_tools:
            self.shared_tools[key] = self.add_tool(name, entry)
        return self.shared_tools[key]

    def constant(self, name: str, value: Json) -> Value:
        """A member of the node that comes first. `value` is as the workflow will hold it."""
        if self.constants.get(name, value) != value:
            name = distinct_name(name, self.constants)
        self.constants[name] = value
        return Value(joined(CONSTANTS, name), type_of(value), nullable=value is None)

    def nothing(self) -> Value:
        return self.constant("nothing", None)

    def without_keys(self, text: str, at: str) -> str:
        hidden = hide(text, self.keys)
        if hidden != text:
            advice = f"What looks like a key in {at!r} was replaced by {HIDDEN}."
            self.conversion.note("todo", at, advice)
        if may_hold_key(hidden):
            advice = "A long word of letters and digits was copied. Remove it if it is a key."
            self.conversion.note_each("todo", at, advice)
        return hidden

    def literal(self, value: Constant, at: str) -> Constant:
        """Any constant of the export, written so that it stays what it is."""
        return cast(Constant, map_texts(value, lambda text: escaped(self.without_keys(text, at))))
