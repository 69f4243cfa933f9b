"""One node of the export while it is converted: the variables that it sees, and what it becomes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from twincast_runtime.host import UsageError
from twincast_runtime.values.json import Json

from ...source.writing import Commented
from ..base.conversion import JsonObject, Kind
from ..base.fields import Fields
from .block import Block, after, needed_nodes
from .canvas import FAILED, SUCCEEDED, Node
from .draft import Constant, Draft
from .snippets import FILE_ATTRIBUTES, python_entry
from .values import Fact, Value, joined, type_named, typed


@dataclass
class Step:
    """`known` holds whenever the node runs. Each of `ways` is enough for it to run.

    `exits` says, by the export's handle, what the nodes that follow must wait for. `ways` and
    `exits` hold lists as `after` takes them.
    """

    block: Block
    node: Node
    known: set[Fact]
    ways: list[list[str]]
    known_by_way: list[set[Fact]] = field(default_factory=list)
    is_certain: bool = False
    exits: dict[str, list[str]] = field(default_factory=dict)
    _added: list[str] = field(default_factory=list)
    _success: str = ""

    @property
    def draft(self) -> Draft:
        return self.block.draft

    @property
    def data(self) -> Fields:
        return self.node.data

    @cached_property
    def gate(self) -> list[str]:
        """What the node waits for. It adds a node where several ways lead here."""
        if len(self.ways) == 1:
            return self.ways[0]
        return [self.block.after_any(self.ways, self.node.title)]

    def exit(self, handle: str) -> list[str]:
        return self.exits[handle] if handle in self.exits else self._added[-1:] or self.gate

    def note(self, kind: Kind, text: str) -> None:
        self.draft.conversion.note_each(kind, self.node.title, text)

    def unknown(self, noun: str, word: str) -> UsageError:
        return UsageError(
            f"{self.node.title!r} has the {noun} `{word}`, which this twincast does not know. "
            "Choose another in Dify, and export again."
        )

    def literal(self, value: Constant) -> Constant:
        return self.draft.literal(value, self.node.title)

    def add(self, entry: JsonObject, role: str = "") -> str:
        """Adds a node that runs when this one does. One with a `role` serves the main one."""
        needed = needed_nodes(entry)
        if self._success:
            entry = {**after([self._success]), **entry}
        elif needed.isdisjoint(self._added):
            entry = {**after([each for each in self.gate if each not in needed]), **entry}
        if not role and (description := self.data.text("desc")):
            entry = Commented(entry)
            entry.comment = self.draft.without_keys(description, self.node.title)
        self._added.append(
            self.block.add(f"{self.node.title[:24]} {role}" if role else self.node.title, entry)
        )
        return self._added[-1]

    def call(self, entry: JsonObject, shape: Callable[[JsonObject], Json] = dict) -> str:
        """Adds the main node, with the export's handling of errors.

        `shape` makes the node's value out of default outputs.
        """
        if self.data.child("retry_config").get("retry_enabled", False):
            change = "A node's own retries are not kept. A model or a GET request is tried three "
            self.note("changed", change + "times, and anything else once.")
        self.data.skip("retry_config")
        strategy = self.data.get("error_strategy", "")
        defaults = {
            each.text("key"): typed(each.raw("value"), type_named(each.text("type")))
            for each in self.data.children("default_value")
        }
        if strategy == "default-value":
            return self.add({**entry, "on_error": self.literal(shape(defaults))})
        if strategy != FAILED:
            return self.add(entry)
        name = self.add({**entry, "on_error": None})
        outcome = self.add({"route": {"failed": {"at": name, "const": None}}}, "outcome")
        self._success = f"{outcome}.otherwise"
        self.exits |= {FAILED: [f"{outcome}.failed"], SUCCEEDED: [self._success]}
        for output, text in (("error_message", "The node failed."), ("error_type", "Error")):
            if self.draft.is_used(self.node.id, output):
                self.note("changed", f"After a failure, `{output}` is always {text!r}.")
                path = self.draft.constant(output, text).path
                failure = Value(path, "string", (self.node.id, FAILED), success=f"{outcome}.failed")
                self.draft.values[self.node.id, output] = failure
        return name

    def give(self, output: str, path: str, dify_type: str = "any", **traits: Any) -> None:
        """Says where an output of this node is. `output` may have several parts, joined by `.`."""
        value = Value(path, dify_type, (self.node.id, SUCCEEDED), success=self._success, **traits)
        if self.data.members.get("error_strategy") == "default-value" and path != value.root:
            value = replace(value, optional=True)
        self.draft.values[self.node.id, *output.split(".")] = value

    def value(self, selector: Any, *, may_be_secret: bool = False) -> Value:
        """A variable, which is optional if the node that gives it may not have run."""
        value = self.declared(selector)
        if value.secret and not may_be_secret:
            advice = f"{self.node.title!r} read the secret {value.secret}, which only an HTTP "
            self.note("todo", advice + "request can. It now gets no value there.")
        if value.source is None or value.source in self.known:
            return value
        return replace(value, optional=True, fallback=None)

    def declared(self, selector: Any) -> Value:
        """A variable as its node gives it."""
        parts = ".".join(map(str, selector if isinstance(selector, list) else [])).split(".")
        parts = parts[1:] if parts[1:2] == ["sys"] else parts
        for length in (3, 2):
            if value := self._lookup(tuple(parts[:length])):
                for name in parts[length:]:
                    value = (
                        self._attribute(value, name) if value.type == "file" else value.member(name)
                    )
                return value
        if any(parts):
            owner = self.draft.nodes[parts[0]].title if parts[0] in self.draft.nodes else parts[0]
            name = ".".join([owner, *parts[1:]])
            self.note("todo", f"`{name}` has no value here, so it is empty. Check what reads it.")
        return self.draft.nothing()

    def _lookup(self, selector: tuple[str, ...]) -> Value | None:
        if selector[0] == "env" and selector[-1] in self.draft.environment:
            name = selector[-1]
            return self.draft.constant(name, self.literal(self.draft.environment[name]))
        value = self.draft.values.get(selector)
        if value and value.secret:
            return replace(self.draft.nothing(), type="string", secret=value.secret)
        if value and value.path.startswith("run.files"):
            self.draft.file_inputs.add(selector[-1])
        return value

    def _attribute(self, file: Value, name: str) -> Value:
        if name in ("type", "extension"):
            lines = [f"return file and {FILE_ATTRIBUTES[name].format('file')}"]
            arguments = {"file": replace(file, optional=True).placeholder()}
            return Value(
                self.add(python_entry(arguments, lines), f"file {name}"), "string", nullable=True
            )
        if name not in ("name", "size", "mime_type"):
            advice = f"A file has no `{name}` here, so its name stands there. Pass the file itself."
            self.note("todo", advice)
        member = {"size": "size", "mime_type": "media_type"}.get(name, "name")
        dify_type = "number" if name == "size" else "string"
        return replace(
            file, path=joined(file.path, member), type=dify_type, optional=file.may_be_null
        )
