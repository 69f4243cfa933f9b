"""Which values a node takes from around it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from twincast_runtime.spec import Node, node_traits

from ..freeze.base.templates import needed_paths_in, paths_in
from ..freeze.graph.references import templates_of
from ..source.templates import Segment

NAMES_OF_A_PASS = {"each": ("item", "index"), "repeat": ("last", "index")}


class Read(NamedTuple):
    """One use of a value. It is not needed if it has a default."""

    path: list[Segment]
    is_needed: bool

    @property
    def name(self) -> str:
        return str(self.path[0])


def reads_of(node: Node) -> Iterator[Read]:
    """What the node itself reads, less what its own loop gives it. A block's nodes do not count."""
    loop, reads = node_traits(node).loop, reads_in(templates_of(node))
    if loop and loop["kind"] == "each":
        # The list is found before the first pass, so an `item` in its path is one further out.
        yield from reads_in(loop["over"])
    yield from _without(reads, NAMES_OF_A_PASS[loop["kind"]] if loop else ())


def reads_in(frozen: Any) -> Iterator[Read]:
    """What a template, a condition or any structure of them reads."""
    match frozen:
        case {"kind": "each", "over": over, "value": value}:
            yield from reads_in(over)
            yield from _without(reads_in(value), NAMES_OF_A_PASS["each"])
        case {"kind": "path" | "test" | "value"}:
            needed = list(needed_paths_in(frozen))
            yield from (Read(path, path in needed) for path in paths_in(frozen))
        case dict():
            yield from reads_in(list(frozen.values()))
        case list() | tuple():
            for item in frozen:
                yield from reads_in(item)


def _without(reads: Iterable[Read], names: tuple[str, ...]) -> Iterator[Read]:
    return (read for read in reads if read.name not in names)
