"""Makes the passes of a node: one, one for each item of a list, or until a condition holds."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias

from ...core.compute import compute
from ...core.endings import Stop
from ...core.frame import Frame
from ...spec import EachLoop, Loop, RepeatLoop, Template
from ...values.condition import holds
from ...values.json import Json
from ...values.template import ABSENT, Absent, Scope, evaluating

PassResult: TypeAlias = Json | Absent | Stop
"""What one pass gives. A stop here is a failure, for which `on_error` may stand in."""


class Body(NamedTuple):
    """What a node does in a pass: a call or a block. `run` makes a pass in each scope, at once."""

    node: str
    on_error: Template | None
    run: Callable[[list[Scope]], Awaitable[list[PassResult] | Stop]]


async def run_loop(frame: Frame, loop: Loop | None, body: Body, scope: Scope) -> PassResult:
    """`scope` is read anew for each pass, as a pass may have changed the state in it."""
    if loop is None:
        results = await body.run([scope])
        return (
            results if isinstance(results, Stop) else await _value(frame, body, scope, results[0])
        )
    if loop["kind"] == "repeat":
        return await _run_repeatedly(frame, loop, body, scope)
    frame.ledger.by_items = set()
    values = await _run_each(frame, loop, body, scope)
    frame.ledger.by_items = None
    return values


async def _run_each(frame: Frame, loop: EachLoop, body: Body, scope: Scope) -> Json | Stop:
    """Makes the passes in waves of `concurrency`.

    A failure cancels no other pass of its wave. Without `on_error`, the workflow then stops with
    the failure of the earliest item in the list, so timing changes no result.
    """
    items = await compute(frame, evaluating(loop["over"], scope))
    if isinstance(items, Stop):
        return items
    if not isinstance(items, list):
        return frame.stop("tool_error", "not_a_list", node=body.node)
    limit = frame.run.snapshot.spec["bounds"]["each_items"]
    if len(items) > limit:
        return frame.stop("budget_exceeded", "each_items", node=body.node, limit=limit)
    values = []
    for start in range(0, len(items), loop["concurrency"]):
        wave = enumerate(items[start : start + loop["concurrency"]], start)
        scopes: list[Scope] = [{**scope, "item": item, "index": index} for index, item in wave]
        results = await body.run(scopes)
        if isinstance(results, Stop):
            return results
        for inner, result in zip(scopes, results, strict=True):
            value = await _value(frame, body, inner, result)
            if isinstance(value, Stop):
                return value
            if value is not ABSENT:
                values.append(value)
    return values


async def _run_repeatedly(frame: Frame, loop: RepeatLoop, body: Body, scope: Scope) -> PassResult:
    """Gives the list of values. After a failed pass, `on_error` replaces the whole list."""
    values: list[Json] = []
    for index in range(loop["max"]):
        inner = _repeat_scope(scope, index, values)
        results = await body.run([inner])
        if isinstance(results, Stop):
            return results
        [result] = results
        if isinstance(result, Stop):
            return await _value(frame, body, inner, result)
        if result is not ABSENT:
            values.append(result)
        is_met = await compute(frame, holds(loop["until"], _repeat_scope(scope, index, values)))
        if isinstance(is_met, Stop):
            return is_met
        if is_met:
            return values
    return frame.stop("max_iterations", "repeats", node=body.node, limit=loop["max"])


def _repeat_scope(scope: Scope, index: int, values: list[Json]) -> Scope:
    """Before the first value there is no `last`, not even that of a loop further out."""
    inner = {**scope, "index": index}
    inner.pop("last", None)
    return {**inner, "last": values[-1]} if values else inner


async def _value(frame: Frame, body: Body, scope: Scope, result: PassResult) -> PassResult:
    if not isinstance(result, Stop) or body.on_error is None:
        return result
    value = await compute(frame, evaluating(body.on_error, scope))
    return None if value is ABSENT else value
