"""What a snapshot offers to be exercised, and which of it one run did exercise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from twincast_runtime.spec import Guard, Spec, Tool, code_of, models_of, tool_traits

from ..run.observation import Observation
from .graph_map import within
from .nesting import NestedWorkflow, checks
from .possible import can_act, guarded_calls, statuses, stop_reasons

Kind: TypeAlias = Literal["tools", "guards", "criteria", "ports", "fallbacks", "stop_reasons"]

_BEFORE_ANY_CODE = ("invalid_input", "timeout", "cancelled")


class Target(NamedTuple):
    """One thing that a scenario can exercise, and that coverage counts.

    `state` is a tool's status, a criterion's `passed` or `failed`, a `route` node's port, or the
    number of a model's fallback. Other kinds have none.
    """

    kind: Kind
    name: str
    state: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.state})" if self.state else self.name


def targets(spec: Spec) -> dict[Target, bool]:
    """Every target but those plainly ruled out, such as `blocked` for a tool with no guard.

    Each comes with whether it lies behind code, so that what code does decides if it is reached.
    """
    top = NestedWorkflow.top(spec)
    found = dict(pair for nested in top.with_callees() for pair in _targets_at(nested))
    has_code = _ends_behind_code(top)
    for reason in stop_reasons(top):
        found[Target("stop_reasons", reason)] = has_code and reason not in _BEFORE_ANY_CODE
    return found


def failures_of_code(spec: Spec) -> list[Target]:
    """The `error` of all code tools. It is worth trying, also where it is no target."""
    return [
        Target("tools", nested.qualified(tool["name"]), "error")
        for nested in NestedWorkflow.top(spec).with_callees()
        for tool in filter(_is_code, nested.tools)
    ]


def reached_by(observation: Observation) -> set[Target]:
    """The targets that a run exercised.

    Of a run that was cut short only the stop reason is compared, so only that counts.
    """
    if observation.result is None:
        return set()
    reached = {Target("stop_reasons", observation.result["stop_reason"])}
    if observation.interrupted:
        return reached
    for use in observation.result["tools_used"]:
        reached.add(Target("tools", use["name"], use["status"]))
    for score in observation.result["criteria_applied"]:
        reached.add(Target("criteria", score["name"], "passed" if score["passed"] else "failed"))
    for event in observation.events:
        if event["type"] == "guard":
            reached.add(Target("guards", within(event["workflow"], event["guard"])))
        elif event["type"] == "route":
            reached.add(Target("ports", within(event["workflow"], event["node"]), event["port"]))
        elif event["type"] == "fallback":
            name = within(event["workflow"], "judge" if event["role"] == "judge" else "model")
            reached.add(Target("fallbacks", name, str(event["number"])))
    return reached


def _targets_at(nested: NestedWorkflow) -> Iterator[tuple[Target, bool]]:
    workflow, graph_map = nested.workflow, nested.graph_map
    is_behind = _is_behind_code(nested)
    for tool in nested.tools:
        for status in statuses(nested, tool):
            is_its_doing = _is_code(tool) and status != "invalid"
            target = Target("tools", nested.qualified(tool["name"]), status)
            yield target, is_its_doing or _is_behind_code(nested, tool)
    for guard in filter(lambda guard: can_act(nested, guard), workflow["guards"]):
        yield Target("guards", nested.qualified(guard["name"])), _acts_behind_code(nested, guard)
    for criterion in nested.criteria:
        for state in ("passed", "failed"):
            target = Target("criteria", nested.qualified(criterion["name"]), state)
            yield target, is_behind or _is_judged_by_code(nested)
    for name, traits in graph_map.traits.items():
        for port in traits.ports:
            target = Target("ports", nested.qualified(name), port)
            yield target, is_behind or name in graph_map.behind_code
    for role, model, _ in models_of(workflow):
        if "fallback_number" in model:
            number = str(model["fallback_number"])
            yield Target("fallbacks", nested.qualified(role), number), is_behind


def _is_code(tool: Tool) -> bool:
    return tool_traits(tool).code is not None


def _is_judged_by_code(nested: NestedWorkflow) -> bool:
    return any(map(code_of, nested.criteria))


def _ends_behind_code(nested: NestedWorkflow) -> bool:
    return any(map(_is_code, nested.graph_map.tools.values())) or _is_judged_by_code(nested)


def _acts_behind_code(nested: NestedWorkflow, guard: Guard) -> bool:
    calls = guarded_calls(nested, guard)
    ways = [_is_code(tool) or _is_behind_code(each, tool) for each, tool, _ in calls]
    ways += [False] if checks(guard, "input") else []
    ways += [_ends_behind_code(nested)] if checks(guard, "output") else []
    return all(ways) or _is_behind_code(nested)


def _is_behind_code(nested: NestedWorkflow, tool: Tool | None = None) -> bool:
    """Whether every way to the workflow, or to its call of the tool, leads through code."""
    callers = nested.graph_map.callers(tool["name"]) if tool else []
    if callers and nested.graph_map.behind_code.issuperset(callers):
        return True
    return nested.caller is not None and _is_behind_code(nested.caller, nested.tool)
