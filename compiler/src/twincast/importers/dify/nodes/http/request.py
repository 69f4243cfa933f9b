"""The parts of an HTTP node's request, in which the graph's values become a tool's arguments."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....base.conversion import JsonObject
from ....base.names import HIDING_NAMES
from ....base.secrets import HIDDEN, hide, is_key
from ....base.texts import secret_value
from ...canvas import REFERENCE
from ...host import Argument
from ...names import identifier
from ...snippets import READ_JSON
from ...step import Step
from ...texts import write
from ...values import Value


class Inexpressible(Exception):
    """A request that an HTTP tool cannot make. Its text completes "The request …"."""


@dataclass
class Request:
    step: Step
    arguments: dict[str, Argument] = field(default_factory=dict)
    has_secret: bool = False

    def argument(self, words: str, argument: Argument) -> str:
        """The placeholder for an argument, which is added unless the tool has it."""
        name = next((key for key, each in self.arguments.items() if each == argument), None)
        name = name or identifier(words.rpartition(".")[2], [*self.arguments, *HIDING_NAMES])
        self.arguments[name] = argument
        return Value(name).placeholder()

    def text(self, written: str, name: str = "") -> str:
        """A template for the tool. A literal key, which `name` may betray, becomes a variable."""
        if name and not REFERENCE.search(written) and is_key(name, written):
            return self.secret(name, written)
        parts = enumerate(REFERENCE.split(written))
        return "".join(
            self._variable(part) if index % 2 else self._literal(part, name)
            for index, part in parts
        )

    def fields(self, pairs: list[tuple[str, str]]) -> JsonObject:
        """A query or a form, in which a name that is repeated has a list."""
        values: dict[str, list[str]] = {}
        for name, value in pairs:
            if name:
                values.setdefault(self.fixed_name(name), []).append(self.text(value, name))
        return {name: each if len(each) > 1 else each[0] for name, each in values.items()}

    def json_value(self, selector: str) -> str:
        """A variable that stands outside the quotes of a JSON body."""
        value = self.step.value([selector], may_be_secret=True)
        if value.secret:
            return self._variable(selector)
        if value.type in ("string", "any"):
            tool = self.step.draft.shared_tool(("read_json",), "read_json", READ_JSON)
            value = Value(
                self.step.add({"tool": tool, "with": {"text": value.placeholder()}}, "json")
            )
        return self.argument(selector, Argument(value.placeholder(), {}))

    def secret(self, name: str, written: str) -> str:
        self.has_secret = True
        step = self.step
        return secret_value(step.draft.conversion, name or "api_key", written, step.node.title)

    def fixed_name(self, name: str) -> str:
        if "{{" in name or "${" in name:
            raise Inexpressible("has a variable in the name of a field")
        return name

    def _literal(self, written: str, name: str) -> str:
        first, *others = map(self._plain, hide(written, self.step.draft.keys, name).split(HIDDEN))
        return first + "".join(self.secret(name, "") + text for text in others)

    def _plain(self, text: str) -> str:
        """A sign that would escape what follows it is passed as an argument."""
        literal = self.step.literal(text)
        if text.endswith(("\\", "\\{", "$$")):
            return self.argument("text", Argument(literal, {"type": "string"}))
        return literal

    def _variable(self, selector: str) -> str:
        value = self.step.value([selector], may_be_secret=True)
        if value.secret:
            self.has_secret = True
            return self.step.draft.conversion.variable(value.secret, secret=True)
        return self.argument(selector, Argument(write(self.step, [value]), {"type": "string"}))


def lines_of(text: str) -> list[tuple[str, str]]:
    """The names and values of headers or parameters, of which Dify writes one on each line."""
    parts = (line.partition(":") for line in text.splitlines())
    return [(name.strip(), value.strip()) for name, _, value in parts if name.strip()]
