"""Drafts a graph's run. It chooses the nodes to run, then walks them backwards from the output.

Each node turns the constraints that later nodes put on its value into replies, and into constraints
on earlier nodes and on the state. A pass of a block is drafted as a graph is.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TypeAlias, assert_never

from twincast_runtime.spec import (
    BlockNode,
    CallingNode,
    Graph,
    RouteNode,
    SetNode,
    Template,
    tool_traits,
)

from ...freeze.base.scopes import RUN_SCHEMA
from ...freeze.base.templates import needed_paths_in, paths_in
from ...freeze.graph.references import paths_of
from .assignment import Assignment
from .constraints import PRESENT, ScopeConstraints, state_key
from .drafts import Draft, Drafter, as_message
from .files import SOME_FILES
from .forms import Forms
from .graph_map import GraphMap, within
from .loops import LoopDraft, Pass
from .nesting import NestedWorkflow
from .plans import Plan, PlannedCall
from .ports import PortChooser, Ports
from .replies import Keys
from .sampler import Constraint, Rank, Sampler
from .schemas import having
from .targets import Target

_Script: TypeAlias = dict[str, dict[str, list[Keys]]]


def draft_graph(drafter: Drafter, nested: NestedWorkflow, graph: Graph, plan: Plan) -> Draft:
    return _GraphDraft(drafter, nested, graph, plan).draft()


def able_setters(
    sampler: Sampler, graph_map: GraphMap, member: str, constraints: list[Constraint]
) -> list[str]:
    """The nodes that could give a member of the state such a value."""
    schemas = [constraint.schema for constraint in constraints]
    return [
        name
        for name, traits in graph_map.traits.items()
        for each in traits.assignments
        if each["name"] == member
        and (each["value"]["kind"] != "value" or sampler.fits(schemas, each["value"]["value"]))
    ]


class _GraphDraft:
    """Builds the script of one graph's run from a plan. Nodes are named as events name them."""

    def __init__(self, drafter: Drafter, nested: NestedWorkflow, graph: Graph, plan: Plan) -> None:
        self._drafter = drafter
        self._sampler = drafter.sampler
        self._random = drafter.sampler.random
        self._nested = nested
        self._map = nested.graph_map
        self._forms = Forms(nested)
        self._graph = graph
        self._plan = plan
        self._assigned = Assignment(nested, plan, self._random)
        self._chooser = PortChooser(self._map, self._random, plan.ports, self._has_precedent)
        self._chooser.require(self._assigned.needed)
        for member, constraints in plan.state.items():
            setters = able_setters(self._sampler, self._map, member, constraints)
            self._chooser.require([self._random.choice(setters)])
        self._afresh = self._follow_precedent()

    def draft(self) -> Draft:
        workflow, plan, forms = self._nested.workflow, self._plan, self._forms
        declared = {
            node["name"]: forms.of_node(name).schema for name, node in self._map.nodes.items()
        }
        declared |= {"input": workflow["input_schema"], "run": RUN_SCHEMA}
        scope = ScopeConstraints(self._sampler, declared)
        for member, constraints in plan.state.items():
            scope.add(state_key(member), constraints)
        output = [*plan.output, PRESENT]
        if workflow["output_kind"] == "json":
            output.append(Constraint(Rank.NEEDED, self._sampler.adopt(workflow["output_schema"])))
        is_to_answer = plan.state or plan.output or plan.stop == "completed"
        if is_to_answer and plan.stop != "invalid_output":
            self._require_output(self._graph["output"], "")
        script = self._nodes(self._graph, "", {}, scope, output)
        self._drafter.run_constraints.extend(scope.take("run"))
        needs = [*plan.input, self._sampler.declared(workflow["input_schema"])]
        members = [member["name"] for member in self._graph.get("state", [])]
        state = {name: scope.take(state_key(name)) for name in members}
        return Draft(script, needs + scope.take("input"), state=state)

    def _port_target(self, name: str, port: str) -> Target:
        return Target("ports", self._nested.qualified(name), port)

    def _has_precedent(self, name: str, port: str) -> bool:
        is_behind = name in self._map.behind_code
        return is_behind and self._drafter.precedents.reached(self._port_target(name, port))

    def _follow_precedent(self) -> set[str]:
        """Picks the run that came closest, and returns the code that decides what it missed."""
        precedents, calls = self._drafter.precedents, self._assigned.calls
        planned = self._chooser.planned.items()
        aims = {name: self._port_target(name, port) for name, port in planned}
        for name, call in calls.items():
            aims[name] = Target("tools", self._nested.qualified(call.tool["name"]), "ok")
        precedents.prefer(aims.values())
        missed = [name for name, target in aims.items() if not precedents.reached(target)]
        missed += [
            *(name for name, call in calls.items() if call.arguments),
            *self._assigned.passes,
        ]
        ends = [str(path[0]) for path in paths_in(self._graph["output"]) if self._plan.output]
        behind = self._map.behind_code.intersection([*missed, *ends])
        return {*ends, *(each for name in behind for each in self._map.code_before(name))}

    def _require_output(self, output: Template, block: str) -> None:
        names = [within(block, str(path[0])) for path in needed_paths_in(output)]
        self._chooser.require(name for name in names if name in self._map.nodes and len(names) == 1)

    def _nodes(
        self,
        graph: Graph,
        block: str,
        outer: Ports,
        scope: ScopeConstraints,
        output: list[Constraint],
    ) -> Keys:
        """The script of a graph, or of one pass of a block, whose output is to meet `output`."""
        own = self._chooser.choose(graph, block, outer)
        last = next(reversed(own), "")
        if last in self._map.tools and tool_traits(self._map.tools[last]).handoff:
            scope.add(last, output)
        else:
            scope.through(graph["output"], output)
        script: _Script = {"tools": {}, "nodes": {}}
        ports = outer | own
        for name in reversed(own):
            entries = self._walk_back(name, ports, scope)
            self._place(script, name, entries, is_apart="schedule" in graph)
        for node in graph["nodes"]:
            scope.take(node["name"])
        return script

    def _place(self, script: _Script, name: str, entries: list[Keys], *, is_apart: bool) -> None:
        """Puts a node's entries, one for each pass, where its steps will look for them."""
        call, short = self._map.traits[name].call, self._map.nodes[name]["name"]
        if call and is_apart:
            script["nodes"][short] = [{"tools": {call["tool"]: entries}}]
        elif call:
            script["tools"][call["tool"]] = entries + script["tools"].get(call["tool"], [])
        elif entries:
            script["nodes"][short] = entries

    def _walk_back(self, name: str, ports: Ports, scope: ScopeConstraints) -> list[Keys]:
        node = self._map.nodes[name]
        constraints = scope.take(node["name"])
        match node["kind"]:
            case "tool" | "each" | "repeat":
                return self._passes(name, partial(self._call, name, node), scope, constraints)
            case "block":
                body = partial(self._pass, name, node, ports)
                return self._passes(name, body, scope, constraints)
            case "route":
                self._route(name, node, str(ports[name]), scope)
            case "value":
                scope.through(node["value"], [*constraints, PRESENT])
            case "first":
                chosen = next(each for each in self._map.choices(name) if each in ports)
                scope.add(self._map.nodes[chosen]["name"], constraints)
            case "set":
                self._set(name, node, scope, constraints)
            case _:
                assert_never(node)
        return []

    def _passes(
        self, name: str, body: Pass, scope: ScopeConstraints, constraints: list[Constraint]
    ) -> list[Keys]:
        loop = self._map.traits[name].loop
        if loop is None:
            return [body(scope, constraints)]
        draft = LoopDraft(
            self._sampler, scope, body, constraints, len(self._map.loops_around(name))
        )
        if name in self._chooser.needed:
            draft.insist(self._assigned.passes.get(name), is_sure=name in self._assigned.calls)
        if loop["kind"] == "repeat":
            return draft.repeat(loop, may_run_out=self._plan.stop is not None)
        if name in self._plan.spoiled:
            return draft.no_list(loop)
        return draft.each(loop, alike=name in self._assigned.alike)

    def _pass(
        self,
        name: str,
        block: BlockNode,
        outer: Ports,
        scope: ScopeConstraints,
        constraints: list[Constraint],
    ) -> Keys:
        if any(rank <= Rank.DECLARED for rank, _ in constraints):
            self._require_output(block["graph"]["output"], name)
        return self._nodes(block["graph"], name, outer, scope, constraints)

    def _call(
        self, name: str, node: CallingNode, scope: ScopeConstraints, constraints: list[Constraint]
    ) -> Keys:
        call = self._assigned.calls.get(name) or PlannedCall(self._map.tools[name])
        afresh = call.afresh or name in self._afresh
        call = replace(call, result=call.result + constraints, afresh=afresh)
        draft = self._drafter.call(self._nested, call)
        # What an earlier value itself declares comes before what a later tool needs of it.
        passed = [
            Constraint(Rank.NEEDED if rank == Rank.DECLARED else rank, schema)
            for rank, schema in draft.needs
        ]
        scope.through(node["arguments"], passed)
        if tool_traits(call.tool).inline and node["arguments"]["kind"] == "object":
            for shown in [each for key, each in node["arguments"]["members"] if key == "files"]:
                scope.through(shown, [SOME_FILES])
        if draft.message and any(paths_in(node["arguments"])):
            given = [Constraint(rank, having("input", schema)) for rank, schema in draft.message]
            scope.through(node["arguments"], given)
        elif draft.message:
            scope.add("input", as_message(self._sampler, self._nested, draft.message))
        return draft.script

    def _route(self, name: str, node: RouteNode, taken: str, scope: ScopeConstraints) -> None:
        rank = Rank.TARGET if name in self._chooser.planned else Rank.LIKELY
        code = self._map.code_before(name)
        is_repeated = code and code.isdisjoint(self._afresh) and self._has_precedent(name, taken)
        if is_repeated and self._nested.caller is None:
            # Code will return what it did then, so what it is compared with must stay too.
            for path in paths_of(node):
                if path[0] == "input":
                    scope.add("input", self._drafter.precedents.input_at(path[1:]))
        for port, condition in node["ports"]:
            if code:
                scope.vary_operands(condition)
            scope.decide(condition, port == taken, rank)
            if port == taken:
                return

    def _set(
        self, name: str, node: SetNode, scope: ScopeConstraints, constraints: list[Constraint]
    ) -> None:
        """All values are read before any is set, so the state's constraints are taken first."""
        later = [scope.take(state_key(each["name"])) for each in node["assignments"]]
        for each, wanted in zip(node["assignments"], later, strict=True):
            schema = self._sampler.adopt(each["schema"])
            fit = Constraint(Rank.NEEDED, schema)
            may_miss = self._forms.of(each["value"], name).may_miss(each["schema"])
            if name in self._plan.spoiled and may_miss:
                fit = Constraint(Rank.TARGET, self._sampler.opposite(schema))
            scope.through(each["value"], [*wanted, fit])
        members = [(each["name"], each["value"]) for each in node["assignments"]]
        scope.through({"kind": "object", "members": members}, constraints)
