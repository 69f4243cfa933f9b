"""Reads what the page sends. A large request is read in a runner."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from twincast_runtime.host import UsageError
from twincast_runtime.values.json import Json, JsonError, parse

from ..access.bodies import check_before_parsing, check_beside_files

_LONGEST_NAME = 64 * 1024

Shape = TypeVar("Shape", bound=BaseModel)


def checked(shape: type[Shape], value: object) -> Shape:
    try:
        return shape.model_validate(value)
    except ValidationError:
        keys = ", ".join(shape.model_fields)
        raise UsageError(f"The request is not of this console ({keys}). Reload the page.") from None


def read_members(body: bytes, keys: list[str]) -> dict[str, Json] | None:
    """Those members of the request's object, or None if it is not as the page would send it.

    `files` is left as JSON, for the runner that decodes it.
    """
    check_before_parsing(body)
    try:
        value = parse(body.decode(errors="replace"))
    except JsonError as error:
        raise UsageError(f"The request is not JSON: {error}.") from None
    if not isinstance(value, dict):
        return None
    members = {key: value[key] for key in keys if key in value}
    files = members.pop("files", None)
    for key, member in members.items():
        is_long_name = key != "input" and isinstance(member, str) and len(member) > _LONGEST_NAME
        if is_long_name or isinstance(member, dict | list):
            return None
    if isinstance(input := members.get("input"), str):
        check_beside_files(len(input))
    return {**members, "files": json.dumps(files)} if files else members
