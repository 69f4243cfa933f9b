"""The WebAssembly binary format, as far as the two interpreters use it.

https://webassembly.github.io/spec/core/binary/
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

HEADER = b"\0asm\1\0\0\0"
I32_CONST, GLOBAL_GET, I32_ADD, END = 0x41, 0x23, 0x6A, 0x0B
I64_CONST = 0x42


class Section(IntEnum):
    CUSTOM = 0
    TYPE = 1
    IMPORT = 2
    FUNCTION = 3
    TABLE = 4
    MEMORY = 5
    GLOBAL = 6
    EXPORT = 7
    ELEMENT = 9
    CODE = 10
    DATA = 11
    DATA_COUNT = 12


_SKIPPED = (Section.CUSTOM, Section.TABLE, Section.DATA_COUNT)


class Kind(IntEnum):
    FUNCTION = 0
    TABLE = 1
    MEMORY = 2
    GLOBAL = 3


class Signature(NamedTuple):
    parameters: bytes
    results: bytes


class Import(NamedTuple):
    """A function or a global of another module. Only a function has a `signature`."""

    module: str
    name: str
    signature: Signature | None


class Constant(NamedTuple):
    """A constant expression: `number` plus the values of the globals at `bases`."""

    number: int
    bases: tuple[int, ...]


@dataclass(eq=False)
class Function:
    module: "Module"
    signature: Signature
    body: bytes


@dataclass(eq=False)
class Global:
    module: "Module"
    value_type: int
    initial: Constant


@dataclass(eq=False)
class Module:
    """A core module. `pages` and `data` are those of its own memory, if it has one."""

    name: str
    types: list[Signature] = field(default_factory=list)
    functions: list[Function | Import] = field(default_factory=list)
    globals: list[Global | Import] = field(default_factory=list)
    exports: dict[str, tuple[Kind, int]] = field(default_factory=dict)
    elements: list[tuple[Constant, list[int]]] = field(default_factory=list)
    pages: int = 0
    data: list[tuple[int, bytes]] = field(default_factory=list)


class Reader:
    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data = data
        self.position = position

    def take(self, count: int) -> bytes:
        self.position += count
        return self.data[self.position - count : self.position]

    def byte(self) -> int:
        return self.take(1)[0]

    def unsigned(self) -> int:
        number = shift = 0
        while (byte := self.byte()) & 0x80:
            number |= (byte & 0x7F) << shift
            shift += 7
        return number | byte << shift

    def signed(self) -> int:
        start = self.position
        number = self.unsigned()
        bits = 7 * (self.position - start)
        return number - (1 << bits) if number >> (bits - 1) else number

    def sized(self) -> bytes:
        return self.take(self.unsigned())

    def name(self) -> str:
        return self.sized().decode()

    def vector(self, read: Callable[[], Item]) -> list[Item]:
        return [read() for _ in range(self.unsigned())]

    def sections(self) -> Iterator[tuple[int, "Reader"]]:
        while self.position < len(self.data):
            yield self.byte(), Reader(self.sized())

    def limits(self) -> int:
        """Gives the minimum."""
        has_maximum, minimum = self.byte(), self.unsigned()
        if has_maximum:
            self.unsigned()
        return minimum

    def constant(self) -> Constant:
        number, bases = 0, []
        while (opcode := self.byte()) != END:
            if opcode in (I32_CONST, I64_CONST):
                number += self.signed()
            elif opcode == GLOBAL_GET:
                bases.append(self.unsigned())
            elif opcode != I32_ADD:
                raise ValueError(f"A constant expression has the instruction {opcode:#x}.")
        return Constant(number, tuple(bases))


def read_module(name: str, data: bytes) -> Module:
    module = Module(name)
    declared: list[Signature] = []
    for section, reader in Reader(data, len(HEADER)).sections():
        for number in range(0 if section in _SKIPPED else reader.unsigned()):
            if section == Section.FUNCTION:
                declared.append(module.types[reader.unsigned()])
            elif section == Section.CODE:
                module.functions.append(Function(module, declared[number], reader.sized()))
            else:
                _read_entry(module, Section(section), reader)
    return module


def read_component(data: bytes) -> dict[str, bytes]:
    """A component's core modules, by the names in its `component-name` section."""
    core_module_section, sort_names, core_module_sort = 1, 1, b"\x00\x11"
    modules: list[bytes] = []
    names: dict[int, str] = {}
    for section, reader in Reader(data, len(HEADER)).sections():
        if section == core_module_section:
            modules.append(reader.data)
        elif section == Section.CUSTOM and reader.name() == "component-name":
            for subsection, part in reader.sections():
                if subsection == sort_names and part.take(2) == core_module_sort:
                    names = {part.unsigned(): part.name() for _ in range(part.unsigned())}
    return {name: modules[index] for index, name in names.items()}


def unsigned(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + unsigned(number >> 7)


def signed(number: int) -> bytes:
    if -0x40 <= number < 0x40:
        return bytes([number & 0x7F])
    return bytes([number & 0x7F | 0x80]) + signed(number >> 7)


def sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)


def _read_entry(module: Module, section: Section, reader: Reader) -> None:
    match section:
        case Section.TYPE:
            reader.byte()
            module.types.append(Signature(reader.sized(), reader.sized()))
        case Section.IMPORT:
            _read_import(module, reader)
        case Section.MEMORY:
            module.pages = reader.limits()
        case Section.GLOBAL:
            value_type, _ = reader.take(2)
            module.globals.append(Global(module, value_type, reader.constant()))
        case Section.EXPORT:
            name = reader.name()
            module.exports[name] = Kind(reader.byte()), reader.unsigned()
        case Section.ELEMENT:
            names_table = _read_segment_flags(reader)
            offset = reader.constant()
            reader.take(1 if names_table else 0)
            module.elements.append((offset, reader.vector(reader.unsigned)))
        case Section.DATA:
            _read_segment_flags(reader)
            module.data.append((reader.constant().number, reader.sized()))


def _read_segment_flags(reader: Reader) -> bool:
    """Whether the segment names its table or memory, of which there is only one."""
    flags = reader.unsigned()
    if flags not in (0, 2):
        raise ValueError(f"A segment has the flags {flags}, and so is not an active one.")
    reader.take(1 if flags else 0)
    return flags == 2


def _read_import(module: Module, reader: Reader) -> None:
    source, name, kind = reader.name(), reader.name(), reader.byte()
    if kind == Kind.FUNCTION:
        module.functions.append(Import(source, name, module.types[reader.unsigned()]))
    elif kind == Kind.GLOBAL:
        reader.take(2)
        module.globals.append(Import(source, name, None))
    else:
        reader.take(1 if kind == Kind.TABLE else 0)
        reader.limits()
