"""Compares the parameters of `main` with the arguments that it will be called with."""

from __future__ import annotations

import keyword
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from twincast_runtime.host.code import Main, Parameter
from twincast_runtime.spec import Language

from ...diagnostics import closest


class ByName(NamedTuple):
    """The arguments of a tool or a node. `place` is the key that declares them, such as `args`."""

    names: list[str]
    optional: list[str]
    place: str


class ByPosition(NamedTuple):
    """The arguments of a criterion."""

    names: list[str]


Arguments: TypeAlias = ByName | ByPosition


def heading(language: Language, arguments: Arguments | None) -> str:
    """How a `main` that takes the arguments begins."""
    names = ", ".join(arguments.names) if arguments else ""
    if language == "python":
        return f"`def main({names}):`"
    pattern = f"{{{names}}}" if names and isinstance(arguments, ByName) else names
    return f"`export function main({pattern})`"


def mismatches(language: Language, main: Main, arguments: Arguments) -> Iterator[tuple[str, str]]:
    """The cause and the fix of each mismatch. There is none if the parameters are not known."""
    parameters = main["parameters"]
    if parameters is None:
        return
    write = f"Write {heading(language, arguments)}."
    if isinstance(arguments, ByPosition):
        if not _takes_in_order(language, main, parameters, arguments.names):
            yield f"`main` gets {' and '.join(arguments.names)}, in that order.", write
    elif language == "javascript" and _expects_several(parameters, arguments.names):
        yield "`main` gets one object, which holds the arguments by name.", write
    else:
        named = [each for each in parameters if language == "python" or each["by_name"]]
        yield from _name_mismatches(language, main, named, arguments)


def _takes_in_order(
    language: Language, main: Main, parameters: list[Parameter], names: list[str]
) -> bool:
    taken = [each for each in parameters if each["by_position"]][: len(names)]
    if any(each["name"] in names[:i] + names[i + 1 :] for i, each in enumerate(taken)):
        return False
    if language == "javascript":
        return not any(each["by_name"] and each["name"] in names for each in parameters)
    has_room = len(taken) == len(names) or main["more_by_position"]
    return has_room and all(each in taken for each in parameters if each["required"])


def _expects_several(parameters: list[Parameter], names: list[str]) -> bool:
    plain = [each for each in parameters if not each["by_name"]]
    return any(each["name"] in names for each in plain) or any(
        each["required"] for each in plain[1:]
    )


def _name_mismatches(
    language: Language, main: Main, parameters: list[Parameter], arguments: ByName
) -> Iterator[tuple[str, str]]:
    names, optional, place = arguments
    taken = [each["name"] for each in parameters if each["by_name"]]
    spare = [name for name in names if name not in taken]
    for parameter in (each for each in parameters if each["required"]):
        name = parameter["name"]
        if not parameter["by_name"]:
            yield f"`main` takes `{name}` only by position.", "Remove the `/` after it."
            spare = [each for each in spare if each != name]
        elif name not in names:
            fix = f"Add it to `{place}`, or give it a default."
            if match := closest(name, spare):
                fix = f"Did you mean `{match}`?"
                spare.remove(match)
            yield f"`main` needs `{name}`, which is not in `{place}`.", fix
        elif name in optional and language == "python":
            yield f"`main` needs `{name}`, which is optional.", f"Write `{name}=None`."
    for name in [] if main["more_by_name"] else spare:
        wanted = name if name.isidentifier() and not keyword.iskeyword(name) else "**rest"
        fix = f"Add the parameter `{wanted}`, or remove the argument."
        yield f"`main` does not take `{name}`, which is in `{place}`.", fix
