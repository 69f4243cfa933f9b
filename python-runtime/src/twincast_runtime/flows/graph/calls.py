"""The nodes that call a tool: once, for each item of a list, or until a condition holds."""

from __future__ import annotations

from ...core.compute import compute
from ...core.endings import Stop
from ...core.frame import Call, Frame
from ...core.tools.admission import Refusal
from ...core.tools.batch import run_together
from ...core.tools.outcome import Outcome
from ...spec import CallingNode, EachNode, RepeatNode
from ...values.condition import holds
from ...values.json import Json
from ...values.template import ABSENT, Scope, evaluating
from ...values.work import collecting


async def call_once(frame: Frame, node: CallingNode, scope: Scope) -> Json | Stop:
    outcomes = await _call(frame, node, [scope])
    if isinstance(outcomes, Stop):
        return outcomes
    return await _value(frame, node, scope, outcomes[0])


async def call_each(frame: Frame, node: EachNode, scope: Scope) -> Json | Stop:
    """Calls the tool for each item, in waves of `concurrency` calls.

    A failure cancels no other call of its wave. Without `on_error`, the workflow then stops with
    the failure of the earliest item in the list, so timing changes no result.
    """
    items = await compute(frame, evaluating(node["over"], scope))
    if isinstance(items, Stop):
        return items
    if not isinstance(items, list):
        return frame.stop("tool_error", "not_a_list", node=node["name"])
    limit = frame.run.snapshot.spec["bounds"]["each_items"]
    if len(items) > limit:
        return frame.stop("budget_exceeded", "each_items", node=node["name"], limit=limit)
    frame.ledger.by_items = set()
    results = []
    for start in range(0, len(items), node["concurrency"]):
        wave = enumerate(items[start : start + node["concurrency"]], start)
        scopes: list[Scope] = [{**scope, "item": item, "index": index} for index, item in wave]
        outcomes = await _call(frame, node, scopes)
        if isinstance(outcomes, Stop):
            return outcomes
        for inner, outcome in zip(scopes, outcomes, strict=True):
            value = await _value(frame, node, inner, outcome)
            if isinstance(value, Stop):
                return value
            results.append(value)
    return results


async def call_repeatedly(frame: Frame, node: RepeatNode, scope: Scope) -> Json | Stop:
    """Gives the list of results. After a failed call, `on_error` replaces the whole list."""
    results = []
    inner = dict(scope)
    for index in range(node["max"]):
        inner["index"] = index
        outcomes = await _call(frame, node, [inner])
        if isinstance(outcomes, Stop):
            return outcomes
        if outcomes[0].status != "ok":
            return await _value(frame, node, inner, outcomes[0])
        inner["last"] = outcomes[0].value
        results.append(outcomes[0].value)
        is_met = await compute(frame, holds(node["until"], inner))
        if isinstance(is_met, Stop):
            return is_met
        if is_met:
            return results
    return frame.stop("max_iterations", "repeats", node=node["name"], limit=node["max"])


async def _call(frame: Frame, node: CallingNode, scopes: list[Scope]) -> list[Outcome] | Stop:
    works = (evaluating(node["arguments"], scope) for scope in scopes)
    arguments = await compute(frame, collecting(works))
    if isinstance(arguments, Stop):
        return arguments
    tool = frame.tools[node["tool"]]
    calls: list[Call | Refusal] = [Call(tool, {} if each is ABSENT else each) for each in arguments]
    return await run_together(frame, calls)


async def _value(frame: Frame, node: CallingNode, scope: Scope, outcome: Outcome) -> Json | Stop:
    if outcome.status == "ok":
        return outcome.value
    if node["on_error"] is None:
        stop = frame.stop("tool_error", "node_failed", node=node["name"], cause=outcome.message)
        return stop._replace(uncut=outcome.uncut)
    value = await compute(frame, evaluating(node["on_error"], scope))
    return None if value is ABSENT else value
