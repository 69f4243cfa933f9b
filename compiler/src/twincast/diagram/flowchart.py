"""Writes the diagrams as a Mermaid flowchart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import indent

from twincast_runtime.spec import Spec

from .parts import Arrow, Block, Box, Shape
from .workflows import diagrams

_BRACKETS: dict[Shape, tuple[str, str]] = {
    "end": ("([", "])"),
    "step": ("[", "]"),
    "choice": ("{", "}"),
    "tool": ("[[", "]]"),
    "head": ("{{", "}}"),
}


def mermaid(spec: Spec) -> str:
    drawn = diagrams(spec)
    lines: list[str] = []
    for diagram in drawn:
        title = f"{diagram.title} ({diagram.remark})" if diagram.remark else diagram.title
        lines += _subgraph(Block(diagram.id, title, diagram.parts))
        lines += map(_link, diagram.arrows)
    calls = [box for diagram in drawn for box in diagram.boxes() if box.calls]
    lines += [f"{box.id} -.-o {box.calls}" for box in calls]
    return "flowchart TD\n" + indent("\n".join(lines), "  ")


def _subgraph(block: Block) -> Iterator[str]:
    yield f"subgraph {block.id} [{_quoted(block.name)}]"
    for part in block.parts:
        lines = _subgraph(part) if isinstance(part, Block) else [_node(part)]
        yield from (f"  {line}" for line in lines)
    yield "end"


def _node(box: Box) -> str:
    opening, closing = _BRACKETS[box.shape]
    label = f"{box.name}: {', '.join(box.remarks)}" if box.remarks else box.name
    return f"{box.id}{opening}{_quoted(label)}{closing}"


def _link(arrow: Arrow) -> str:
    """Mermaid has one kind of broken line, so a wait for order says what it is."""
    line = "-->" if arrow.dependency == "needed" else "-.->"
    label = "order" if arrow.dependency == "order" else arrow.label
    return f"{arrow.source} {line}{f'|{_quoted(label)}|' if label else ''} {arrow.target}"


def _quoted(text: str) -> str:
    """Mermaid reads HTML and Markdown in labels, so punctuation goes as entity codes."""
    return '"' + re.sub(r"[^\w :,.()-]", lambda found: f"#{ord(found[0])};", text) + '"'
