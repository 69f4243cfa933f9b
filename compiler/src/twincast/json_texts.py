"""Changes every text in a JSON value."""

from collections.abc import Callable
from typing import Any


def map_texts(
    value: Any, convert: Callable[[str], Any], convert_key: Callable[[str], str] | None = None
) -> Any:
    """A copy in which each string is converted, at any depth. Keys need `convert_key`."""
    if isinstance(value, dict):
        return {
            convert_key(key) if convert_key else key: map_texts(member, convert, convert_key)
            for key, member in value.items()
        }
    if isinstance(value, list):
        return [map_texts(item, convert, convert_key) for item in value]
    return convert(value) if isinstance(value, str) else value
