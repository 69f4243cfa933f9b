"""Links core modules that share one memory and one table into a single module.

An engine then needs no component model and no glue of its own: it supplies one import and calls
four exports. Two changes on the way make the limits part of the module, and so alike in all hosts:

- `memory.grow` and `memory.size` become calls into limits.wat.
- A function that calls others but keeps no frame in memory is given one. The stack in memory then
  runs out before the native stack, whose frames differ in size between hosts.

An export named `MODULE#NAME` takes the place of that function, wherever it is used. An imported
function that nothing provides traps. What cannot be reached is left out.
"""

from collections.abc import Callable
from typing import TypeVar

from .binary import (
    END,
    HEADER,
    I32_ADD,
    I32_CONST,
    I64_CONST,
    Constant,
    Function,
    Global,
    Import,
    Kind,
    Module,
    Section,
    Signature,
    signed,
    sized,
    unsigned,
    vector,
)
from .instructions import Body, Opcode, Piece, read_body

Key = TypeVar("Key")
Locate = Callable[[Module, Import], tuple[str, str]]
"""Gives the module and the export that an import of a module means."""

_I32, _BLOCK, _NO_RESULT = 0x7F, 0x02, b"\x40"
_TRAP = b"\x00\x00\x0b"
# if (top of the stack < 0) unreachable
_TRAP_IF_NEGATIVE = b"\x41\x00\x48\x04\x40\x00\x0b"
_FRAME_BYTES = 16
_CALLS = (Opcode.CALL, Opcode.CALL_INDIRECT)


def link(modules: list[Module], locate: Locate, exports: dict[str, str]) -> bytes:
    """`exports` gives, for each function to export, the name of the module that has it."""
    return _Linker(modules, locate).write(exports)


class _Linker:
    def __init__(self, modules: list[Module], locate: Locate) -> None:
        self._modules = {module.name: module for module in modules}
        self._locate = locate
        self._print = Function(Module("host"), Signature(bytes([_I32, _I32]), b""), b"")
        self._substitutes: dict[tuple[str, str], Function] = {("host", "print"): self._print}
        self._replaced: dict[Function, Function] = {}
        for module in modules:
            self._note_substitutes(module)
        self._bodies: dict[Function, Body] = {}
        self._indexes: dict[Function, int] = {self._print: 0}
        self._types: dict[Signature, int] = {}
        self._variables: dict[Global, int] = {}
        self._traps: dict[Signature, Function] = {}
        self._limited = {
            Opcode.MEMORY_GROW: self._exported("limits", "grow"),
            Opcode.MEMORY_SIZE: self._exported("limits", "size"),
        }
        self._stack_pointer = self._global(self._modules["limits"], 0)

    def write(self, exports: dict[str, str]) -> bytes:
        exported = {name: self._exported(module, name) for name, module in exports.items()}
        table = self._table()
        self._reach([*exported.values(), *table.values(), *self._limited.values()])
        code = [sized(self._write_body(function)) for function in self._bodies]
        declared = [self._type(function.signature) for function in self._bodies]
        imported = sized(b"host") + sized(b"print") + b"\0" + self._type(self._print.signature)
        (owner,) = (module for module in self._modules.values() if module.pages)
        entries = {
            Section.TYPE: [b"\x60" + b"".join(map(sized, each)) for each in self._types],
            Section.IMPORT: [imported],
            Section.FUNCTION: declared,
            Section.TABLE: [b"\x70\0" + unsigned(max(table) + 1)],
            Section.MEMORY: [b"\0" + unsigned(owner.pages)],
            Section.GLOBAL: [self._write_global(each) for each in self._variables],
            Section.EXPORT: self._write_exports(exported),
            Section.ELEMENT: self._write_table(table),
            Section.CODE: code,
            Section.DATA: [_segment(offset) + sized(data) for offset, data in owner.data],
        }
        return HEADER + b"".join(bytes([id]) + sized(vector(each)) for id, each in entries.items())

    def _note_substitutes(self, module: Module) -> None:
        for export in module.exports:
            owner, separator, name = export.rpartition("#")
            function = module.functions[module.exports[export][1]] if separator else None
            if not isinstance(function, Function):
                continue
            self._substitutes[owner, name] = function
            if owner in self._modules:
                original = self._exported(owner, name)
                self._replaced[original] = _checked(function, original.signature, export)

    def _exported(self, owner: str, name: str) -> Function:
        module = self._modules[owner]
        return self._function(module, module.exports[name][1])

    def _function(self, module: Module, index: int) -> Function:
        entry = module.functions[index]
        if isinstance(entry, Function):
            return self._replaced.get(entry, entry)
        assert entry.signature is not None
        owner, name = self._locate(module, entry)
        if (owner, name) in self._substitutes:
            return _checked(self._substitutes[owner, name], entry.signature, name)
        if owner in self._modules:
            return _checked(self._exported(owner, name), entry.signature, name)
        return self._traps.setdefault(entry.signature, Function(module, entry.signature, _TRAP))

    def _global(self, module: Module, index: int) -> Global:
        entry = module.globals[index]
        if isinstance(entry, Global):
            return entry
        owner, name = self._locate(module, entry)
        return self._global(self._modules[owner], self._modules[owner].exports[name][1])

    def _evaluate(self, module: Module, constant: Constant) -> int:
        bases = (self._global(module, index) for index in constant.bases)
        return constant.number + sum(self._evaluate(base.module, base.initial) for base in bases)

    def _table(self) -> dict[int, Function]:
        return {
            slot: self._function(module, index)
            for module in self._modules.values()
            for offset, indexes in module.elements
            for slot, index in enumerate(indexes, self._evaluate(module, offset))
        }

    def _reach(self, pending: list[Function]) -> None:
        """Numbers the functions that can run, and the globals that those change."""
        for function in pending:
            if function in self._indexes:
                continue
            self._indexes[function] = len(self._indexes)
            self._bodies[function] = body = read_body(function.body)
            for _, opcode, index in body.pieces:
                if opcode == Opcode.CALL:
                    pending.append(self._function(function.module, index))
                elif opcode == Opcode.GLOBAL_SET:
                    _number(self._variables, self._global(function.module, index))

    def _write_body(self, function: Function) -> bytes:
        body = self._bodies[function]
        leave = self._move_stack(_FRAME_BYTES) if self._lacks_frame(function) else b""
        code = b"".join(
            piece.kept + self._write_instruction(function.module, piece, leave)
            for piece in body.pieces
        )
        if not leave:
            return body.declarations + code + body.rest
        enter = self._move_stack(-_FRAME_BYTES) + self._read(self._stack_pointer)
        # The block catches branches to the function's end, and the body's own `end` closes it.
        block = bytes([_BLOCK]) + (function.signature.results or _NO_RESULT)
        opening = body.declarations + enter + _TRAP_IF_NEGATIVE + block
        return opening + code + body.rest + leave + bytes([END])

    def _lacks_frame(self, function: Function) -> bool:
        pieces = self._bodies[function].pieces
        changed = (piece.operand for piece in pieces if piece.opcode == Opcode.GLOBAL_SET)
        return any(piece.opcode in _CALLS for piece in pieces) and not any(
            self._global(function.module, index) is self._stack_pointer for index in changed
        )

    def _move_stack(self, distance: int) -> bytes:
        moved = self._read(self._stack_pointer) + bytes([I32_CONST, *signed(distance), I32_ADD])
        return moved + self._assign(self._stack_pointer)

    def _write_instruction(self, module: Module, piece: Piece, leave: bytes) -> bytes:
        opcode = bytes([piece.opcode])
        match piece.opcode:
            case Opcode.RETURN:
                return leave + opcode
            case Opcode.CALL:
                return opcode + self._index(self._function(module, piece.operand))
            case Opcode.CALL_INDIRECT:
                return opcode + self._type(module.types[piece.operand]) + b"\0"
            case Opcode.GLOBAL_GET:
                return self._read(self._global(module, piece.operand))
            case Opcode.GLOBAL_SET:
                return self._assign(self._global(module, piece.operand))
            case _ if module.name == "limits":
                return opcode + b"\0"
            case _:
                return bytes([Opcode.CALL]) + self._index(self._limited[piece.opcode])

    def _read(self, variable: Global) -> bytes:
        if variable in self._variables:
            return bytes([Opcode.GLOBAL_GET]) + unsigned(self._variables[variable])
        return self._initial(variable)

    def _assign(self, variable: Global) -> bytes:
        return bytes([Opcode.GLOBAL_SET]) + unsigned(self._variables[variable])

    def _initial(self, variable: Global) -> bytes:
        opcode = I32_CONST if variable.value_type == _I32 else I64_CONST
        return bytes([opcode]) + signed(self._evaluate(variable.module, variable.initial))

    def _write_global(self, variable: Global) -> bytes:
        return bytes([variable.value_type, 1, *self._initial(variable), END])

    def _write_exports(self, functions: dict[str, Function]) -> list[bytes]:
        """The memory and the globals are all of an instance's state, so a host can reset it."""
        exports = [
            ("memory", Kind.MEMORY, 0),
            *((f"global_{index}", Kind.GLOBAL, index) for index in self._variables.values()),
            *((name, Kind.FUNCTION, self._indexes[each]) for name, each in functions.items()),
        ]
        return [sized(name.encode()) + bytes([kind, *unsigned(at)]) for name, kind, at in exports]

    def _write_table(self, table: dict[int, Function]) -> list[bytes]:
        segments = []
        for first in sorted(slot for slot in table if slot - 1 not in table):
            indexes: list[bytes] = []
            while function := table.get(first + len(indexes)):
                indexes.append(self._index(function))
            segments.append(_segment(first) + vector(indexes))
        return segments

    def _index(self, function: Function) -> bytes:
        return unsigned(self._indexes[function])

    def _type(self, signature: Signature) -> bytes:
        return unsigned(_number(self._types, signature))


def _number(numbers: dict[Key, int], key: Key) -> int:
    return numbers.setdefault(key, len(numbers))


def _checked(function: Function, signature: Signature, name: str) -> Function:
    if function.signature != signature:
        raise ValueError(f"{name} has the signature {function.signature}, and not {signature}.")
    return function


def _segment(offset: int) -> bytes:
    return bytes([0, I32_CONST, *signed(offset), END])
