"""Finds the few instructions in a function that linking changes, and passes over the rest."""

import re
from enum import IntEnum
from typing import NamedTuple

from .binary import Reader


class Opcode(IntEnum):
    RETURN = 0x0F
    CALL = 0x10
    CALL_INDIRECT = 0x11
    GLOBAL_GET = 0x23
    GLOBAL_SET = 0x24
    MEMORY_SIZE = 0x3F
    MEMORY_GROW = 0x40


class Piece(NamedTuple):
    """Instructions that stay as they are, and then one to change, with its first operand."""

    kept: bytes
    opcode: Opcode
    operand: int


class Body(NamedTuple):
    declarations: bytes
    pieces: list[Piece]
    rest: bytes


_BR_TABLE = 0x0E
_NUMBER = rb"[\x80-\xff]*+[\x00-\x7f]"
# https://webassembly.github.io/spec/core/binary/instructions.html
_KEPT = re.compile(
    b"(?:%s)*+"
    % b"|".join(
        [
            rb"[\x20-\x22\x0c\x0d\x41\x42]" + _NUMBER,  # locals, branches and integers
            rb"[\x00\x01\x05\x0b\x1a\x1b\x45-\xc4]",  # no operand
            rb"[\x28-\x3e]" + _NUMBER * 2,  # loads and stores
            rb"[\x02-\x04][\x40\x7c-\x7f]",  # blocks with at most one result
            rb"\x43.{4}|\x44.{8}",  # floats
            rb"\xfc(?:[\x00-\x07]|\x0a\x00\x00|\x0b\x00)",  # saturation, copy and fill
        ]
    ),
    re.DOTALL,
)


def read_body(body: bytes) -> Body:
    """Raises `ValueError` at an instruction that the oldest supported Node might not know."""
    reader = Reader(body)
    reader.vector(lambda: (reader.unsigned(), reader.byte()))
    declarations, start = body[: reader.position], reader.position
    pieces = []
    while kept := _KEPT.match(body, reader.position):
        reader.position = kept.end()
        if reader.position == len(body):
            break
        if (number := reader.byte()) == _BR_TABLE:
            reader.vector(reader.unsigned)
            reader.unsigned()
            continue
        opcode = Opcode(number)
        index = 0 if opcode == Opcode.RETURN else reader.unsigned()
        if opcode == Opcode.CALL_INDIRECT:
            reader.unsigned()
        pieces.append(Piece(body[start : kept.end()], opcode, index))
        start = reader.position
    return Body(declarations, pieces, body[start:])
