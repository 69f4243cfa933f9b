"""JSON values: reading them, and the one way of writing them.

A value that has been through `parse` or `adopt` is normal: it survives `canonical` and `parse`
unchanged, so a run that is replayed from its journal sees what the first run saw.
"""

import hashlib
import json
import math
import re
from collections.abc import Callable, Mapping
from json.encoder import encode_basestring
from typing import NoReturn

from ..spec.json import Json as Json
from ..spec.json import JsonObject as JsonObject
from .text import well_formed

MAX_DEPTH = 64
MAX_SAFE_INTEGER = 2**53 - 1
# From here on, RFC 8785 writes a double with an exponent.
_EXPONENT_FROM = 1e21

_ALL_BUT_BRACKETS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[^"\[\]{}]++', re.DOTALL)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]|[\ud800-\udfff]")

_NATIVE = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, sort_keys=True, separators=(",", ":")
)
_UNLIKE_NUMBERS = (re.compile(r"\.0[,\]}]"), re.compile(r"e(?:-0|\+[12])[0-9][,\]}]"))
_HIGH_UNIT = re.compile(r"[\ue000-\uffff]")
_BEYOND_UNITS = re.compile(r"[\ud800-\udfff\U00010000-\U0010ffff]")


class JsonError(ValueError):
    """A text or value is not JSON that both engines can hold. Both give the same message."""


def parse(text: str, max_depth: int = MAX_DEPTH) -> Json:
    """Read JSON text. Of several errors, depth is reported first, then syntax, then range."""
    _check_depth(text, max_depth)
    try:
        value = _decode(text, _EXACT)
    except JsonError:
        # A number out of range stops the decoder before it has seen all of the syntax.
        _decode(text, _SYNTAX_ONLY)
        raise
    return _adopt_at(value, 0, max_depth) if _SURROGATE.search(text) else value


def adopt(value: object) -> Json:
    """Copy a value of the host language into the form that `parse` would have given it."""
    return _adopt_at(value, 0, MAX_DEPTH)


def canonical(value: Json) -> str:
    """Write RFC 8785, except that integers keep all their digits."""
    if isinstance(value, list | dict) and (text := _write_natively(value)):
        return text
    pieces: list[str] = []
    _write(value, pieces.append)
    return well_formed("".join(pieces))


def digest(value: Json) -> str:
    """The SHA-256 of the value's canonical form."""
    return digest_written(canonical(value))


def digest_written(text: str) -> str:
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def equal(left: Json, right: Json) -> bool:
    """Two values are equal when they are written alike: 1 equals 1.0, and does not equal true."""
    if isinstance(left, str) or isinstance(right, str):
        return left == right
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(equal, left, right))
    if isinstance(left, Mapping) and isinstance(right, Mapping):
        return left.keys() == right.keys() and all(equal(left[key], right[key]) for key in left)
    if isinstance(left, list | tuple | Mapping) or isinstance(right, list | tuple | Mapping):
        return False
    return canonical(left) == canonical(right)


def sorted_keys(members: Mapping[str, object]) -> list[str]:
    """List the keys in the order of their UTF-16 units."""
    if "".join(members).isascii():
        return sorted(members)
    return sorted(members, key=lambda key: key.encode("utf-16-be", "surrogatepass"))


def has_big_integer(value: Json) -> bool:
    """Tell whether the value holds an integer that a reader with only doubles might round."""
    if isinstance(value, list | tuple):
        return any(map(has_big_integer, value))
    if isinstance(value, Mapping):
        return any(map(has_big_integer, value.values()))
    return _is_big_integer(value)


def stringify_big_integers(value: Json) -> Json:
    """Copy the value, with each such integer as a string of its digits."""
    if isinstance(value, list | tuple):
        return [stringify_big_integers(item) for item in value]
    if isinstance(value, Mapping):
        return {key: stringify_big_integers(item) for key, item in value.items()}
    return canonical(value) if _is_big_integer(value) else value


def _is_big_integer(value: Json) -> bool:
    if isinstance(value, float):
        return MAX_SAFE_INTEGER < abs(value) < _EXPONENT_FROM
    return isinstance(value, int) and abs(value) > MAX_SAFE_INTEGER


def _check_depth(text: str, max_depth: int) -> None:
    """Measure the text, not the value: decoding recurses, and drops what a duplicate key hides."""
    if text.count("[") + text.count("{") <= max_depth:
        return
    depth = 0
    for bracket in _ALL_BUT_BRACKETS.sub("", text):
        depth += 1 if bracket in "[{" else -1
        if depth > max_depth:
            _refuse_depth(max_depth)


def _decode(text: str, decoder: json.JSONDecoder) -> Json:
    try:
        value: Json = decoder.decode(text)
    except json.JSONDecodeError:
        _refuse_syntax()
    return value


def _read_number(token: str) -> int | float:
    # The range comes first, because reading a long run of digits exactly is quadratic.
    rounded = _normal_number(float(token))
    return int(token) if token.lstrip("-").isdigit() else rounded


def _normal_number(number: float) -> int | float:
    """A double that is written as an integer becomes the integer with those digits."""
    if not math.isfinite(number):
        _refuse_range()
    if not number.is_integer() or abs(number) >= _EXPONENT_FROM:
        return number
    return int(number) if abs(number) <= MAX_SAFE_INTEGER else int(_write_double(number))


def _adopt_at(value: object, depth: int, max_depth: int) -> Json:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        # For a member of a `str` enum, `str()` would give its name.
        return well_formed(str.__str__(value))
    if isinstance(value, float):
        return _normal_number(float(value))
    if isinstance(value, int):
        try:
            float(value)
        except OverflowError:
            _refuse_range()
        return int(value)
    if not isinstance(value, list | tuple | Mapping):
        raise JsonError(f"a value of type {type(value).__name__} is not JSON")
    if depth >= max_depth:
        _refuse_depth(max_depth)
    if not isinstance(value, Mapping):
        return [_adopt_at(item, depth + 1, max_depth) for item in value]
    members = {}
    for key, item in value.items():
        if not isinstance(key, str):
            raise JsonError(f"the key {key!r} is not a string")
        members[well_formed(str.__str__(key))] = _adopt_at(item, depth + 1, max_depth)
    return members


def _write_natively(value: Json) -> str | None:
    """What Python's own writer gives, ten times sooner. None unless that is the canonical form."""
    try:
        text = _NATIVE.encode(value)
    except (TypeError, ValueError):
        return None
    if any(number.search(text) for number in _UNLIKE_NUMBERS):
        return None
    # Only between these two ranges does the order of code points differ from that of UTF-16.
    if not text.isascii() and _HIGH_UNIT.search(text) and _BEYOND_UNITS.search(text):
        return None
    return well_formed(text)


def _write(value: Json, emit: Callable[[str], None]) -> None:
    if isinstance(value, str):
        emit(encode_basestring(value))
    elif value is None:
        emit("null")
    elif isinstance(value, bool):
        emit("true" if value else "false")
    elif isinstance(value, int):
        emit(int.__repr__(value))
    elif isinstance(value, float):
        emit(_write_double(value))
    elif isinstance(value, (list, tuple)):
        separator = "["
        for item in value:
            emit(separator)
            _write(item, emit)
            separator = ","
        emit("]" if value else "[]")
    elif isinstance(value, (dict, Mapping)):
        separator = "{"
        for key in sorted_keys(value):
            emit(f"{separator}{encode_basestring(key)}:")
            _write(value[key], emit)
            separator = ","
        emit("}" if value else "{}")
    else:
        raise JsonError(f"a value of type {type(value).__name__} is not JSON")


def _write_double(number: float) -> str:
    """Python finds the same shortest digits as ECMAScript, but turns to an exponent sooner."""
    if not math.isfinite(number):
        _refuse_range()
    if number == 0:
        return "0"
    mantissa, _, power = float.__repr__(number).partition("e")
    if not power:
        return mantissa.removesuffix(".0")
    exponent = int(power)
    if not -7 < exponent < 21:
        return f"{mantissa}e{exponent:+d}"
    sign = "-" if number < 0 else ""
    digits = mantissa.lstrip("-").replace(".", "")
    if exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
    return sign + digits.ljust(exponent + 1, "0")


def _refuse_syntax(_token: str = "") -> NoReturn:
    raise JsonError("the text is not valid JSON") from None


def _refuse_range() -> NoReturn:
    raise JsonError("a number is not finite, or is too large") from None


def _refuse_depth(max_depth: int) -> NoReturn:
    raise JsonError(f"the value is nested more than {max_depth} levels deep")


# Making a decoder takes longer than reading a short text.
_EXACT, _SYNTAX_ONLY = (
    json.JSONDecoder(parse_int=read, parse_float=read, parse_constant=_refuse_syntax)
    for read in (_read_number, str)
)
