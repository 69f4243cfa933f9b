"""The parts of a diagram."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

Shape: TypeAlias = Literal["end", "step", "choice", "tool", "head"]

Dependency: TypeAlias = Literal["needed", "optional", "order"]
"""Why an arrow's target waits for its source.

It cannot run without one that is `needed`, and can without one that is `optional`. With `order` it
takes no value from the source, but keeps its place after it, as for the state that both use.
"""


class Box(NamedTuple):
    """A node, a tool or an end. `calls` is the id of the diagram of the sub-workflow it runs."""

    id: str
    name: str
    shape: Shape
    remarks: tuple[str, ...] = ()
    calls: str | None = None


class Block(NamedTuple):
    """The frame around a block's nodes. Its first part is its head, which names it.

    What the block waits for points at the head, and the head gives each pass its `item`, `index`
    and `last`. The block's value leaves from the frame.
    """

    id: str
    name: str
    parts: list[Box | Block]


class Arrow(NamedTuple):
    source: str
    target: str
    label: str = ""
    dependency: Dependency = "needed"


@dataclass
class Diagram:
    """One workflow. `arrows` has those inside its blocks too."""

    id: str
    title: str
    kind: Literal["agent", "graph"]
    remark: str = ""
    parts: list[Box | Block] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)

    def all_parts(self) -> Iterator[Box | Block]:
        return _with_inner_parts(self.parts)

    def boxes(self) -> list[Box]:
        return [part for part in self.all_parts() if isinstance(part, Box)]


def _with_inner_parts(parts: list[Box | Block]) -> Iterator[Box | Block]:
    for part in parts:
        yield part
        if isinstance(part, Block):
            yield from _with_inner_parts(part.parts)
