"""What a run should do in order to reach a target, whether its workflow is an agent or a graph."""

from __future__ import annotations

from dataclasses import dataclass, field

from twincast_runtime.spec import DenyGuard, Guard, RedactGuard, Tool, Workflow, tool_traits

from ...freeze.base.scopes import RUN_SCHEMA
from ..scenario.steps import tool_named
from .constraints import ScopeConstraints, outline
from .nesting import NestedWorkflow, denies
from .possible import (
    ENDINGS,
    GuardedCall,
    asking_calls,
    blocking_guards,
    failing_nodes,
    guarded_calls,
    invalid_callers,
    spoiled_nodes,
    statuses,
    stop_reasons,
)
from .sampler import Constraint, Rank, Sampler
from .schemas import Schema, having, matching
from .targets import Target

# A limit that takes more calls than this to reach is left unreached.
MOST_CALLS = 200

_CARD = matching(r"(?<!\d)4111 1111 1111 1111(?!\d)")


@dataclass
class PlannedCall:
    """A call that a run is to make `times` times, with constraints on its arguments and result.

    An `unanswered` call is a write that gets no clear reply. An `early` call comes without those
    that must precede it. In a graph, `node` is the node that makes it. `inner` is what a
    sub-workflow is to do. Code that is called `afresh` is to give another result than in the run
    that the draft follows.
    """

    tool: Tool
    arguments: list[Constraint] = field(default_factory=list)
    result: list[Constraint] = field(default_factory=list)
    fails: bool = False
    unanswered: bool = False
    times: int = 1
    identical: bool = False
    early: bool = False
    afresh: bool = False
    node: str | None = None
    inner: Plan | None = None


@dataclass
class Plan:
    """What one workflow is to do in a run.

    `failing` names the criteria that the first answer fails. `stop` is the stop reason that an
    agent is to end with. `fallbacks` has, for `model` or `judge`, the number of the fallback that
    is to give one reply.

    In a graph, `passes` has the number of passes for some loops. The `spoiled` nodes are to get a
    value that `each` or `set` refuses. `state` constrains the members of the state that is left.
    """

    input: list[Constraint] = field(default_factory=list)
    output: list[Constraint] = field(default_factory=list)
    calls: list[PlannedCall] = field(default_factory=list)
    ports: dict[str, str] = field(default_factory=dict)
    passes: dict[str, int] = field(default_factory=dict)
    spoiled: list[str] = field(default_factory=list)
    state: dict[str, list[Constraint]] = field(default_factory=dict)
    failing: list[str] = field(default_factory=list)
    fallbacks: dict[str, int] = field(default_factory=dict)
    stop: str | None = None

    def calling(self, tool: Tool) -> Plan:
        """Adds a call of a sub-workflow, and returns the plan for that."""
        inner = Plan()
        self.calls.append(PlannedCall(tool, inner=inner))
        return inner


class Planner:
    """Turns targets into one plan, and collects what they need of the run as a whole."""

    def __init__(self, top: NestedWorkflow, sampler: Sampler) -> None:
        self.plan = Plan()
        self.run_constraints: list[Constraint] = []
        """The constraints on what templates know as `run`."""
        self.approve: bool | None = True
        self._top = top
        self._sampler = sampler
        self._random = sampler.random

    def add_target(self, target: Target) -> None:
        """Adds a target to what the run is to reach."""
        nested, plan, name = self._top, self.plan, target.name
        # A criterion's own name may hold a slash, and so does that of a route in a block.
        while "/" in name and (tool := tool_named(nested.workflow, name.partition("/")[0])):
            is_route = target.kind == "ports" and name in nested.graph_map.nodes
            if is_route or not tool_traits(tool).workflow:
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
        return nested.inside(tool) or nested, plan.calling(tool)

    def _status(self, nested: NestedWorkflow, plan: Plan, tool: Tool, status: str) -> None:
        guards = blocking_guards(nested, tool)
        if status == "invalid":
            nodes = invalid_callers(nested, tool)
            node = self._random.choice(nodes) if nodes else None
            plan.calls.append(PlannedCall(tool, self._invalid_arguments(tool), node=node))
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
        possible = stop_reasons(nested)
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
        if calls := guarded_calls(nested, guard):
            self._guarded_call(nested, plan, self._random.choice(calls))

    def _guarded_call(self, nested: NestedWorkflow, plan: Plan, call: GuardedCall) -> None:
        """Plans the way down to the workflow that makes the call, and then the call."""
        way = call.nested.with_callers()
        for inner in reversed(way[: way.index(nested)]):
            assert inner.tool
            plan = plan.calling(inner.tool)
        self._tool_guard(call.nested, plan, call.guard, call.tool)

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
                call.afresh = True
                call.result.append(self._triggering(guard, self._result_shape(nested, tool)))

    def _stop(self, nested: NestedWorkflow, plan: Plan, reason: str) -> None:
        workflow = nested.workflow
        if reason == "invalid_input":
            plan.input.append(self._miss(workflow["input_schema"]))
        elif reason == "invalid_output":
            plan.output.append(self._miss(workflow["output_schema"]))
        elif reason == "criteria_unmet":
            plan.failing += [criterion["name"] for criterion in nested.criteria]
        elif reason == "policy_blocked":
            guards = [each for each in workflow["guards"] if denies(each, "input", "output")]
            self._guard(nested, plan, self._random.choice(guards), "input", "output")
        elif reason == "approval_required":
            self._guarded_call(nested, plan, self._random.choice(asking_calls(nested)))
            self.approve = None
        elif workflow["graph"] and reason != "completed":
            self._stop_graph(nested, plan, reason)
        plan.stop = reason

    def _stop_graph(self, nested: NestedWorkflow, plan: Plan, reason: str) -> None:
        """Picks one of the ways in which a node could bring the stop about."""
        ways = self._failures(nested) if reason == "tool_error" else _excesses(nested, reason)
        if ways:
            way = self._random.choice(ways)
            plan.calls += way.calls
            plan.passes |= way.passes
            plan.spoiled += way.spoiled

    def _failures(self, nested: NestedWorkflow) -> list[Plan]:
        ways = [Plan(spoiled=[name]) for name in spoiled_nodes(nested)]
        for name in failing_nodes(nested):
            tool = nested.graph_map.tools[name]
            if tool_traits(tool).code or "error" in statuses(nested, tool):
                ways.append(Plan(calls=[PlannedCall(tool, fails=True, node=name)]))
        return ways

    def _invalid_arguments(self, tool: Tool) -> list[Constraint]:
        """Arguments that miss the schema, or else fit it and would climb out of the URL's path."""
        traits = tool_traits(tool)
        if traits.inline:
            return [Constraint(Rank.TARGET, having("input", False))]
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
        if inner := nested.inside(tool):
            return self._output_shape(inner.workflow)
        traits = tool_traits(tool)
        if traits.code:
            return True
        if traits.gives == "hits":
            return {"type": "array", "items": {"type": "object", "properties": {"text": True}}}
        return outline(traits.request["select"] if traits.request else None)


def _excesses(nested: NestedWorkflow, reason: str) -> list[Plan]:
    """The ways in which a graph could pass a limit: by a loop, or inside a sub-workflow."""
    graph_map, limits = nested.graph_map, nested.workflow["limits"]
    most = limits["iterations"] if reason == "max_iterations" else limits["tool_calls"]
    ways = []
    for name, traits in graph_map.traits.items():
        if reason == "max_iterations" and traits.loop and traits.loop["kind"] == "repeat":
            ways.append(Plan(passes={name: traits.loop["max"] + 1}))
    for name, tool in graph_map.tools.items():
        is_workflow = tool_traits(tool).workflow is not None
        is_counted = is_workflow or reason == "budget_exceeded"
        if most is not None and is_counted and (loops := graph_map.loops_around(name)):
            ways.append(Plan(calls=[PlannedCall(tool, node=name)], passes={loops[0]: most + 1}))
        has_limit = most is not None or reason == "budget_exceeded"
        if is_workflow and has_limit:
            ways.append(Plan(calls=[PlannedCall(tool, node=name, inner=Plan(stop=reason))]))
    return [way for way in ways if max(way.passes.values(), default=0) <= MOST_CALLS]


def _tool(workflow: Workflow, name: str) -> Tool:
    tool = tool_named(workflow, name)
    assert tool is not None
    return tool
