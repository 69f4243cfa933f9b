"""What a snapshot offers to be exercised, and which of it one run did exercise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from twincast_runtime.spec import (
    Criterion,
    Guard,
    Spec,
    Tool,
    Workflow,
    models_of,
    node_traits,
    tool_traits,
)

from ..run.observation import Observation
from ..scenario.endpoints import objects_in, tool_endpoint

Kind: TypeAlias = Literal["tools", "guards", "criteria", "ports", "fallbacks", "stop_reasons"]

ENDINGS = {
    "error": ("model_error", "tool_error", "max_iterations", "invalid_output"),
    "blocked": ("policy_blocked", "approval_required"),
}
"""Stop reasons of a sub-workflow that give its tool each status."""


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


class NestedWorkflow(NamedTuple):
    """A workflow at its position in a snapshot.

    `path` names the tools that lead to it from the top, and `callers` are the workflows that hold
    those. Both are empty for the top workflow.
    """

    workflow: Workflow
    path: tuple[str, ...] = ()
    callers: tuple[Workflow, ...] = ()

    def qualified(self, name: str) -> str:
        return "/".join((*self.path, name))

    def inside(self, spec: Spec, tool: Tool) -> NestedWorkflow | None:
        key = tool_traits(tool).workflow
        if key is None:
            return None
        callee = spec["workflows"][key]
        return NestedWorkflow(callee, (*self.path, tool["name"]), (*self.callers, self.workflow))


def nested_workflows(spec: Spec, start: NestedWorkflow | None = None) -> Iterator[NestedWorkflow]:
    """A workflow and all below it. One that two tools call comes twice."""
    nested = start or NestedWorkflow(spec)
    yield nested
    for tool in nested.workflow["tools"]:
        if inner := nested.inside(spec, tool):
            yield from nested_workflows(spec, inner)


def criteria_of(workflow: Workflow) -> list[Criterion]:
    judge = workflow["agent"]["judge"] if workflow["agent"] else None
    return judge["criteria"] if judge else []


def targets(spec: Spec) -> list[Target]:
    """Every target but those plainly ruled out, such as `blocked` for a tool with no guard."""
    found = [target for nested in nested_workflows(spec) for target in targets_at(spec, nested)]
    return found + [
        Target("stop_reasons", reason) for reason in stop_reasons(spec, NestedWorkflow(spec))
    ]


def targets_at(spec: Spec, nested: NestedWorkflow) -> Iterator[Target]:
    workflow = nested.workflow
    for tool in workflow["tools"]:
        for status in _statuses(spec, nested, tool):
            yield Target("tools", nested.qualified(tool["name"]), status)
    for guard in workflow["guards"]:
        yield Target("guards", nested.qualified(guard["name"]))
    for criterion in criteria_of(workflow):
        for state in ("passed", "failed"):
            yield Target("criteria", nested.qualified(criterion["name"]), state)
    for node in workflow["graph"]["nodes"] if workflow["graph"] else []:
        for port in node_traits(node).ports:
            yield Target("ports", nested.qualified(node["name"]), port)
    for role, model, _ in models_of(workflow):
        if "fallback_number" in model:
            yield Target("fallbacks", nested.qualified(role), str(model["fallback_number"]))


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
            reached.add(Target("guards", _within(event["workflow"], event["guard"])))
        elif event["type"] == "route":
            reached.add(Target("ports", _within(event["workflow"], event["node"]), event["port"]))
        elif event["type"] == "fallback":
            name = _within(event["workflow"], "judge" if event["role"] == "judge" else "model")
            reached.add(Target("fallbacks", name, str(event["number"])))
    return reached


def stop_reasons(spec: Spec, nested: NestedWorkflow) -> list[str]:
    """The reasons that a workflow could stop with.

    `outcome_unknown` is never among them, since only `resume` ends with it.
    """
    workflow = nested.workflow
    agent, limits = workflow["agent"], workflow["limits"]
    judge = agent["judge"] if agent else None
    nodes = list(map(node_traits, workflow["graph"]["nodes"] if workflow["graph"] else []))
    below = [each.workflow for each in nested_workflows(spec, nested)]
    sends = any(models_of(each) or any(map(tool_endpoint, each["tools"])) for each in below)
    output = workflow["graph"]["output"]["kind"] if workflow["graph"] else None
    written_as = output if output in ("object", "array") else "string"
    possible = {
        "completed": True,
        "criteria_unmet": judge,
        "judge_error": judge and judge["grader"],
        "max_iterations": limits["iterations"] is not None
        or any(node.loop and node.loop["kind"] == "repeat" for node in nodes),
        "budget_exceeded": (limits["tool_calls"] is not None and workflow["tools"])
        or limits["tokens"] is not None
        or limits["cost"] is not None,
        "policy_blocked": any(denies(guard, "input", "output") for guard in workflow["guards"]),
        "approval_required": any(
            guard["kind"] == "approve" for each in below for guard in each["guards"]
        ),
        "invalid_input": workflow["input_schema"] not in (True, {}),
        "invalid_output": workflow["output_schema"] not in (True, {}, {"type": written_as}),
        "model_error": models_of(workflow),
        "tool_error": any(node.call and node.call["on_error"] is None for node in nodes)
        or (agent and agent["report"]),
        "timeout": sends and limits["seconds"] is not None,
        "cancelled": sends,
    }
    return [reason for reason, is_possible in possible.items() if is_possible]


def can_fail(tool: Tool) -> bool:
    return tool_endpoint(tool) is not None or tool_traits(tool).payload is not None


def denies(guard: Guard, *points: str) -> bool:
    return guard["kind"] == "deny" and any(point in guard["check"] for point in points)


def blocking_guards(nested: NestedWorkflow, tool: Tool) -> list[Guard]:
    """The guards that could block a call of `tool`.

    A `deny` on all of a workflow's tools also covers those of its sub-workflows.
    """
    own = [guard for guard in nested.workflow["guards"] if guard["tool"] in (None, tool["name"])]
    inherited = [guard for each in nested.callers for guard in each["guards"] if not guard["tool"]]
    rules = [guard for guard in own if guard["kind"] not in ("deny", "redact")]
    return rules + [guard for guard in own + inherited if denies(guard, "tool_args", "tool_result")]


def _statuses(spec: Spec, nested: NestedWorkflow, tool: Tool) -> list[str]:
    inner = nested.inside(spec, tool)
    stops = set(stop_reasons(spec, inner)) if inner else set()
    possible = {
        "ok": True,
        "error": can_fail(tool) or stops.intersection(ENDINGS["error"]),
        # The packages of an older snapshot may carry an engine that lacks this status.
        "unknown": not tool["read_only"] and tool_endpoint(tool) and spec.get("revision", 1) >= 2,
        "invalid": _gets_arguments(nested.workflow, tool),
        "blocked": blocking_guards(nested, tool) or stops.intersection(ENDINGS["blocked"]),
    }
    return [status for status, is_possible in possible.items() if is_possible]


def _gets_arguments(workflow: Workflow, tool: Tool) -> bool:
    """Whether anything but the snapshot has a say in the tool's arguments."""
    if workflow["graph"] is None:
        return True
    calls = [node_traits(node).call for node in workflow["graph"]["nodes"]]
    parts = objects_in(
        [call["arguments"] for call in calls if call and call["tool"] == tool["name"]]
    )
    return any(part.get("kind") == "path" for part in parts)


def _within(workflow: str, name: str) -> str:
    return f"{workflow}/{name}" if workflow else name
