"""What a run should do in order to reach a target, whether its workflow is an agent or a graph."""

from __future__ import annotations

from dataclasses import dataclass, field

from twincast_runtime.spec import (
    DenyGuard,
    Guard,
    RedactGuard,
    Spec,
    Tool,
    Workflow,
    node_traits,
    tool_traits,
)

from ...freeze.base.scopes import RUN_SCHEMA
from ..scenario.steps import tool_named
from .constraints import ScopeConstraints, outline
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, matching
from .targets import (
    ENDINGS,
    NestedWorkflow,
    Target,
    blocking_guards,
    can_fail,
    criteria_of,
    denies,
    nested_workflows,
    stop_reasons,
)

# A limit that takes more calls than this to reach is left unreached.
MOST_CALLS = 200

_CARD = matching(r"(?<!\d)4111 1111 1111 1111(?!\d)")


@dataclass
class PlannedCall:
    """A call that a run is to make `times` times, with constraints on its arguments and result.

    An `unanswered` call is a write that gets no clear reply. An `early` call comes without those
    that must precede it. In a graph, `node` is the node that makes it. `inner` is what a
    sub-workflow is to do.
    """

    tool: Tool
    arguments: list[Constraint] = field(default_factory=list)
    result: list[Constraint] = field(default_factory=list)
    fails: bool = False
    unanswered: bool = False
    times: int = 1
    identical: bool = False
    early: bool = False
    node: str | None = None
    inner: Plan | None = None


@dataclass
class Plan:
    """What one workflow is to do in a run.

    `failing` names the criteria that the first answer fails. `stop` is the stop reason that an
    agent is to end with. `fallbacks` has, for `model` or `judge`, the number of the fallback that
    is to give one reply.
    """

    input: list[Constraint] = field(default_factory=list)
    output: list[Constraint] = field(default_factory=list)
    calls: list[PlannedCall] = field(default_factory=list)
    ports: dict[str, str] = field(default_factory=dict)
    failing: list[str] = field(default_factory=list)
    fallbacks: dict[str, int] = field(default_factory=dict)
    stop: str | None = None


class Planner:
    """Turns targets into one plan, and collects what they need of the run as a whole."""

    def __init__(self, spec: Spec, sampler: Sampler) -> None:
        self.plan = Plan()
        self.run_constraints: list[Constraint] = []
        """The constraints on what templates know as `run`."""
        self.approve: bool | None = True
        self._spec = spec
        self._sampler = sampler
        self._random = sampler.random

    def add_target(self, target: Target) -> None:
        """Adds a target to what the run is to reach."""
        nested, plan, name = NestedWorkflow(self._spec), self.plan, target.name
        # A criterion's own name may hold a slash.
        while "/" in name and (tool := tool_named(nested.workflow, name.partition("/")[0])):
            if not tool_traits(tool).workflow:
                break
            nested, plan = self._descend(nested, plan, tool)
            name = name.partition("/")[2]
        if target.kind == "tools":
            self._status(nested, plan, _tool(nested.workflow, name), target.state)
        elif target.kind == "guards":
            guard = next(each for each in nested.workflow["guards"] if each["name"] == name)
            self._guard(nested, plan, guard)
        elif target.kind == "ports":
            plan.ports[name] = target.state
        elif target.kind == "fallbacks":
            plan.fallbacks[name] = int(target.state)
        elif target.state == "failed":
            plan.failing.append(name)
        elif target.kind == "stop_reasons":
            self._stop(nested, plan, name)

    def _descend(
        self, nested: NestedWorkflow, plan: Plan, tool: Tool
    ) -> tuple[NestedWorkflow, Plan]:
        inner = Plan()
        plan.calls.append(PlannedCall(tool, inner=inner))
        return nested.inside(self._spec, tool) or nested, inner

    def _status(self, nested: NestedWorkflow, plan: Plan, tool: Tool, status: str) -> None:
        guards = blocking_guards(nested, tool)
        if status == "invalid":
            plan.calls.append(PlannedCall(tool, self._invalid_arguments(tool)))
        elif status == "blocked" and guards:
            self.approve = False
            self._tool_guard(nested, plan, self._random.choice(guards), tool)
        elif status == "unknown":
            plan.calls.append(PlannedCall(tool, unanswered=True))
        elif status == "ok" or not tool_traits(tool).workflow:
            plan.calls.append(PlannedCall(tool, fails=status == "error"))
        else:
            self._stop_inside(nested, plan, tool, status)

    def _stop_inside(self, nested: NestedWorkflow, plan: Plan, tool: Tool, status: str) -> None:
        nested, plan = self._descend(nested, plan, tool)
        possible = stop_reasons(self._spec, nested)
        if reasons := [reason for reason in ENDINGS[status] if reason in possible]:
            self._stop(nested, plan, self._random.choice(reasons))

    def _guard(self, nested: NestedWorkflow, plan: Plan, guard: Guard, *points: str) -> None:
        workflow = nested.workflow
        if guard["kind"] == "deny" or guard["kind"] == "redact":
            point = self._random.choice(
                [each for each in guard["check"] if not points or each in points]
            )
            if point == "input":
                plan.input.append(self._triggering(guard, workflow["input_schema"]))
                return
            if point == "output":
                plan.output.append(self._triggering(guard, self._output_shape(workflow)))
                return
        covered = [tool for tool in workflow["tools"] if guard["tool"] in (None, tool["name"])]
        if covered:
            self._tool_guard(nested, plan, guard, self._random.choice(covered))

    def _tool_guard(self, nested: NestedWorkflow, plan: Plan, guard: Guard, tool: Tool) -> None:
        constraints = ScopeConstraints(
            self._sampler, {"$": tool["input_schema"], "run": RUN_SCHEMA}
        )
        constraints.decide(guard["when"], True, Rank.TARGET)
        self.run_constraints += constraints.take("run")
        call = PlannedCall(tool, constraints.take("$"), early=guard["kind"] == "only_after")
        plan.calls.append(call)
        if guard["kind"] == "max_calls" or guard["kind"] == "max_repeats":
            call.times = min(guard["limit"] + 1, MOST_CALLS)
            call.identical = guard["kind"] == "max_repeats"
        elif guard["kind"] == "deny" or guard["kind"] == "redact":
            points = [point for point in guard["check"] if point.startswith("tool_")]
            if self._random.choice(points) == "tool_args":
                call.arguments.append(self._triggering(guard, tool["input_schema"]))
            else:
                call.result.append(self._triggering(guard, self._result_shape(nested, tool)))

    def _stop(self, nested: NestedWorkflow, plan: Plan, reason: str) -> None:
        workflow = nested.workflow
        if reason == "invalid_input":
            plan.input.append(self._miss(workflow["input_schema"]))
        elif reason == "invalid_output":
            plan.output.append(self._miss(workflow["output_schema"]))
        elif reason == "criteria_unmet":
            plan.failing += [criterion["name"] for criterion in criteria_of(workflow)]
        elif reason == "policy_blocked":
            guards = [each for each in workflow["guards"] if denies(each, "input", "output")]
            self._guard(nested, plan, self._random.choice(guards), "input", "output")
        elif reason == "approval_required":
            self._ask(nested, plan)
        elif workflow["graph"] and reason != "completed":
            self._stop_graph(nested, plan, reason)
        plan.stop = reason

    def _ask(self, nested: NestedWorkflow, plan: Plan) -> None:
        """Plans a call that needs approval, with nobody there to give it."""
        asking = [
            (each.path, guard)
            for each in nested_workflows(self._spec, nested)
            for guard in each.workflow["guards"]
            if guard["kind"] == "approve"
        ]
        path, guard = self._random.choice(asking)
        for name in path[len(nested.path) :]:
            nested, plan = self._descend(nested, plan, _tool(nested.workflow, name))
        self._guard(nested, plan, guard)
        self.approve = None

    def _stop_graph(self, nested: NestedWorkflow, plan: Plan, reason: str) -> None:
        """Picks one of the nodes that could bring the stop about."""
        workflow, calls = nested.workflow, []
        most_calls = workflow["limits"]["tool_calls"]
        for node in workflow["graph"]["nodes"] if workflow["graph"] else []:
            traits = node_traits(node)
            if traits.call is None:
                continue
            tool, name = _tool(workflow, traits.call["tool"]), node["name"]
            is_workflow = tool_traits(tool).workflow is not None
            if reason == "tool_error":
                if traits.call["on_error"] is None and (is_workflow or can_fail(tool)):
                    calls.append(PlannedCall(tool, fails=True, node=name))
            elif reason == "max_iterations" and traits.loop and traits.loop["kind"] == "repeat":
                calls.append(PlannedCall(tool, times=traits.loop["max"] + 1, node=name))
            elif reason == "budget_exceeded" and most_calls is not None:
                if traits.loop:
                    calls.append(PlannedCall(tool, times=most_calls + 1, node=name))
            elif is_workflow:
                calls.append(PlannedCall(tool, node=name, inner=Plan(stop=reason)))
        if calls := [call for call in calls if call.times <= MOST_CALLS]:
            plan.calls.append(self._random.choice(calls))

    def _invalid_arguments(self, tool: Tool) -> list[Constraint]:
        """Arguments that miss the schema, or else fit it and would climb out of the URL's path."""
        traits = tool_traits(tool)
        if traits.request and traits.gives != "hits" and self._random.random() < 0.5:
            scope = ScopeConstraints(self._sampler)
            for part in traits.request["request"]["url"]["parts"]:
                if not isinstance(part, str) and part["kind"] == "path":
                    scope.through(part, [Constraint(Rank.TARGET, {"const": ".."})])
            if climbing := scope.take("$"):
                return climbing
        return [self._miss(tool["input_schema"])]

    def _miss(self, document: Schema) -> Constraint:
        """A constraint that a value just fails the schema `document`."""
        return Constraint(Rank.TARGET, self._sampler.opposite(self._sampler.adopt(document)))

    def _triggering(self, guard: DenyGuard | RedactGuard, shape: Schema) -> Constraint:
        """A constraint that a value of this shape holds text that the guard matches."""
        if guard["kind"] == "deny":
            leaf = matching(guard["pattern"])
        else:
            redactor = self._random.choice(guard["redactors"])
            leaf = _CARD if redactor["luhn"] else matching(redactor["pattern"])
        return Constraint(Rank.TARGET, self._sampler.somewhere(self._sampler.adopt(shape), leaf))

    def _output_shape(self, workflow: Workflow) -> Schema:
        graph = workflow["graph"]
        return outline(graph["output"]) if graph else workflow["output_schema"]

    def _result_shape(self, nested: NestedWorkflow, tool: Tool) -> Schema:
        if inner := nested.inside(self._spec, tool):
            return self._output_shape(inner.workflow)
        traits = tool_traits(tool)
        if traits.gives == "hits":
            return {"type": "array", "items": {"type": "object", "properties": {"text": True}}}
        return outline(traits.request["select"] if traits.request else None)


def _tool(workflow: Workflow, name: str) -> Tool:
    tool = tool_named(workflow, name)
    assert tool is not None
    return tool
