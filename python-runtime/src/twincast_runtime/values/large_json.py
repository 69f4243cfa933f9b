"""Reading, writing and copying JSON of any size, as work. Each small piece is done at once."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Mapping

from .json import MAX_DEPTH, Json, JsonError, canonical, parse, sorted_keys
from .room import Room
from .work import Work

# The most characters, and the most members, in one piece.
_PIECE_CHARACTERS = 4096
_PIECE_MEMBERS = 256

_CLOSINGS = {"[": "]", "{": "}"}
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_STRUCTURE = re.compile(rf"{_STRING}|[\[\]{{}},]", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^ \t\r\n,\]}}]*+", re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*+")


def parsing(text: str) -> Work[Json]:
    """Like `parse`, though of several errors it may report another."""
    yield
    if len(text) <= _PIECE_CHARACTERS:
        return parse(text)
    value, end = yield from _reading(text, 0, MAX_DEPTH)
    _expect(end == len(text))
    return value


def writing(value: Json, room: Room | None = None) -> Work[str]:
    """Like `canonical`."""
    yield
    room = room or Room()
    if _is_small(value):
        return room.take(canonical(value))
    pieces = []
    if isinstance(value, Mapping):
        for key in sorted_keys(value):
            pieces.append(f"{room.take(canonical(key))}:{(yield from writing(value[key], room))}")
        return "{" + ",".join(pieces) + "}"
    for item in value if isinstance(value, list | tuple) else ():
        pieces.append((yield from writing(item, room)))
    return "[" + ",".join(pieces) + "]"


def copying(value: Json, convert: Callable[[Json], Json] = copy.deepcopy) -> Work[Json]:
    """A copy that shares no list or object with the value. `convert` copies each small piece."""
    yield
    if _is_small(value):
        return convert(value)
    if isinstance(value, Mapping):
        members = {}
        for key, member in value.items():
            members[key] = yield from copying(member, convert)
        return members
    items = []
    for item in value if isinstance(value, list | tuple) else ():
        items.append((yield from copying(item, convert)))
    return items


def _reading(text: str, position: int, depth: int) -> Work[tuple[Json, int]]:
    """The value at a position, and where the space after it ends. It may nest `depth` levels."""
    start = _end_of(_SPACE, text, position)
    opening = text[start : start + 1]
    if opening not in _CLOSINGS:
        end = _end_of(_SCALAR, text, start)
        return parse(text[start:end]), _end_of(_SPACE, text, end)
    closing = _CLOSINGS[opening]
    whole = parse(opening + closing, depth)
    end = _end_of(_SPACE, text, start + 1)
    if not text.startswith(closing, end):
        end = start
        while end == start or text.startswith(",", end):
            piece, end = yield from _reading_piece(text, end + 1, opening, depth)
            _extend(whole, piece)
    _expect(text.startswith(closing, end))
    return whole, _end_of(_SPACE, text, end + 1)


def _reading_piece(text: str, start: int, opening: str, depth: int) -> Work[tuple[Json, int]]:
    """The next members of a list or an object: as many as make a piece, or one that is larger."""
    yield
    end = _piece_end(text, start)
    if end >= 0:
        piece = parse(opening + text[start:end] + _CLOSINGS[opening], depth)
        _expect(bool(piece))
        return piece, end
    first, end = yield from _reading(text, start, depth - 1)
    if opening == "[":
        return [first], end
    _expect(isinstance(first, str) and text.startswith(":", end))
    member, end = yield from _reading(text, end + 1, depth - 1)
    return {str(first): member}, end


def _piece_end(text: str, start: int) -> int:
    """The closing bracket of this level or else its last comma, within one piece. Otherwise -1."""
    end, level = -1, 0
    for match in _STRUCTURE.finditer(text, start, start + _PIECE_CHARACTERS):
        token = match[0]
        if token == "," and level == 0:
            end = match.start()
        elif token in ("[", "{"):
            level += 1
        elif token in ("]", "}"):
            if level == 0:
                return match.start()
            level -= 1
    return end


def _extend(whole: Json, piece: Json) -> None:
    if isinstance(whole, list) and isinstance(piece, list):
        whole += piece
    elif isinstance(whole, dict) and isinstance(piece, dict):
        whole |= piece


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _expect(is_valid: bool) -> None:
    if not is_valid:
        raise JsonError("the text is not valid JSON")


def _is_small(value: Json) -> bool:
    pending, members = [value], 0
    while pending:
        each = pending.pop()
        if isinstance(each, (dict, list, tuple)):
            members += len(each)
            if members > _PIECE_MEMBERS:
                return False
            pending += each.values() if isinstance(each, dict) else each
    return True
