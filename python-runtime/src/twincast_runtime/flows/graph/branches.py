"""Runs parts of a graph side by side, with results that do not depend on timing."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias, TypeVar

from ...core.budget import check_merged
from ...core.endings import Stop, foremost
from ...core.frame import Frame
from ...spec import Node
from ...values.text import percent_encode

Part = TypeVar("Part")
Value = TypeVar("Value")

_RunPart: TypeAlias = Callable[[Frame, Part], Awaitable[Value | Stop]]


def source_of(node: Node) -> str:
    """The source in the step of a node's branch. It goes in a header, so it is ASCII."""
    return f"node.{percent_encode(node['name'])}"


async def in_branches(
    frame: Frame, source: str, parts: Sequence[Part], run: _RunPart[Part, Value]
) -> list[Value | Stop] | Stop:
    """Runs each part in a branch of its own, and waits for all.

    A node's failure is its part's result, and cancels no other. Any other stop is given alone.
    """
    is_shared = len(parts) > 1
    branches = frame.fork([frame.next_step(source) for _ in parts], divide_budget=is_shared)
    works = (_run_branch(branch, part, run) for branch, part in zip(branches, parts, strict=True))
    results = await asyncio.gather(*works)
    for branch in branches:
        frame.merge(branch)
    if stops := [stop for stop in map(_stop_of_all, results) if stop]:
        return foremost(stops)
    return (check_merged(frame) if is_shared else None) or results


async def _run_branch(branch: Frame, part: Part, run: _RunPart[Part, Value]) -> Value | Stop:
    result = await run(branch, part)
    if branch.share:
        branch.share.turns.leave(branch.share.place, branch.ledger.spent(), _stop_of_all(result))
    return result


def _stop_of_all(result: object) -> Stop | None:
    return result if isinstance(result, Stop) and result.reason != "tool_error" else None
