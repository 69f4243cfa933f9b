"""Shapes as Python types. Records use TypedDict's call form, which takes any key."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Mapping

from twincast.emit.functions import Function
from twincast.emit.render import literal
from twincast.emit.shapes import Choice, Constant, Dictionary, Record, Scalar, Sequence, Shape

SCALARS = {
    "any": "typing.Any",
    "never": "typing.Never",
    "null": "None",
    "boolean": "bool",
    "string": "str",
    "number": "float",
    "integer": "int",
    "big integer": "int",
    "file": "HostFile",
}


def declare(shapes: Mapping[str, Shape], functions: Iterable[Function] = ()) -> list[str]:
    """One statement for each named shape, after those of the records inside it, and `Tools`."""
    module = _Module({*shapes, "Tools"})
    for name, shape in shapes.items():
        if isinstance(shape, Record):
            module.declare_record(shape, name)
        else:
            spelled = module.spell(shape, name)
            module.statements.append(f"{name}: typing.TypeAlias = {spelled}")
    if listed := list(functions):
        module.declare_tools(listed)
    return module.statements


class _Module:
    """Collects the statements that declare types, and keeps their names distinct."""

    def __init__(self, names: set[str]) -> None:
        self.names = names
        self.statements: list[str] = []

    def spell(self, shape: Shape, name: str) -> str:
        """The type of a shape. `name` says where the shape is, and becomes a record's name."""
        match shape:
            case Scalar(kind):
                return SCALARS[kind]
            case Constant(value):
                return f"typing.Literal[{literal(value) if isinstance(value, str) else value}]"
            case Sequence(item):
                return f"list[{self.spell(item, name + 'Item')}]"
            case Dictionary(value):
                return f"dict[str, {self.spell(value, name + 'Value')}]"
            case Choice(options):
                return " | ".join(dict.fromkeys(self.spell(option, name) for option in options))
            case Record():
                return self.declare_record(shape, self.claim(name))

    def declare_record(self, record: Record, name: str) -> str:
        lines = [f"{name} = typing.TypedDict(", f'    "{name}",', "    {"]
        for field in record.fields:
            spelled = self.spell(field.shape, name + _title(field.key))
            if not field.required:
                spelled = f"typing.NotRequired[{spelled}]"
            lines.append(f"        {literal(field.key)}: {spelled},")
        self.statements.append("\n".join([*lines, "    },", ")"]))
        return name

    def declare_tools(self, functions: list[Function]) -> None:
        members = [
            f"        {literal(each.name)}: {self.declare_function(each)}," for each in functions
        ]
        lines = ["Tools = typing.TypedDict(", '    "Tools",', "    {", *members, "    },", ")"]
        self.statements.append("\n".join(lines))

    def declare_function(self, function: Function) -> str:
        """Any function fits where the arguments cannot be written as parameters."""
        record = function.arguments
        if not isinstance(record, Record) or not all(
            _is_parameter(each.key) for each in record.fields
        ):
            return "typing.Callable[..., object]"
        name = self.claim(f"Tool{_title(function.name)}")
        parameters = [
            f"{field.key}: {self.spell(field.shape, name + _title(field.key))}"
            + ("" if field.required else " = ...")
            for field in record.fields
        ]
        signature = ", ".join(["__self", "/", *(["*", *parameters] if parameters else [])])
        lines = [f"class {name}(typing.Protocol):", f"    def __call__({signature}) -> object:"]
        self.statements.append("\n".join([*lines, f"        {literal(function.description)}"]))
        return name

    def claim(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self.names:
            number += 1
            name = f"{wanted}{number}"
        self.names.add(name)
        return name


def _is_parameter(key: str) -> bool:
    is_plain = key.isidentifier() and unicodedata.is_normalized("NFKC", key)
    return is_plain and not keyword.iskeyword(key) and not key.startswith("__")


def _title(key: str) -> str:
    words = re.findall(r"[A-Za-z0-9]+", key) or ["field"]
    return "".join(word[0].upper() + word[1:] for word in words)
