"""Reads what the page sends. A large request is read in a runner."""

from twincast_runtime.host import UsageError
from twincast_runtime.values.json import Json, JsonError, parse

_LONGEST_NAME = 64 * 1024


def read_members(body: bytes, keys: list[str]) -> dict[str, Json] | None:
    """Those members of the request's object, or None if it is not as the page would send it."""
    try:
        value = parse(body.decode(errors="replace"))
    except JsonError as error:
        raise UsageError(f"The request is not JSON: {error}.") from None
    if not isinstance(value, dict):
        return None
    members = {key: value[key] for key in keys if key in value}
    for key, member in members.items():
        is_long_name = key != "input" and isinstance(member, str) and len(member) > _LONGEST_NAME
        if is_long_name or isinstance(member, dict | list):
            return None
    return members


def read_json_input(text: str) -> Json:
    try:
        return parse(text)
    except JsonError as error:
        raise UsageError(f"This workflow takes JSON, and the input is not: {error}.") from None
