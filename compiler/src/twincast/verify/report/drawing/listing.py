"""A diagram in words: for a screen reader, a search of the page, or where there is no drawing."""

from __future__ import annotations

from collections.abc import Sequence

from ....diagram.parts import Box, Dependency, Diagram

_REMARKS: dict[Dependency, str] = {"needed": "", "optional": "optional", "order": "order only"}


def listed_arrows(diagram: Diagram) -> list[tuple[Box, list[str]]]:
    """Each box, with the source of each arrow that points at it."""
    names = {part.id: part.name for part in diagram.all_parts()}
    sources: dict[str, list[str]] = {part: [] for part in names}
    for source, target, label, dependency in diagram.arrows:
        remark = ", ".join(filter(None, (label, _REMARKS[dependency])))
        sources[target].append(f"{names[source]} ({remark})" if remark else names[source])
    return [(box, sources[box.id]) for box in diagram.boxes()]


def callers_of(diagrams: Sequence[Diagram]) -> dict[str, list[tuple[Diagram, Box]]]:
    """For each sub-workflow's diagram, the boxes that call it and where they are."""
    callers: dict[str, list[tuple[Diagram, Box]]] = {}
    for diagram in diagrams:
        for box in diagram.boxes():
            if box.calls:
                callers.setdefault(box.calls, []).append((diagram, box))
    return callers
