"""Drafts a graph's run. It chooses the nodes to run, then walks them backwards from the output.

Each node turns the constraints that later nodes put on its value into replies, and into constraints
on earlier nodes.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, assert_never

from twincast_runtime.spec import (
    EachNode,
    Graph,
    Node,
    RepeatNode,
    RouteNode,
    ToolNode,
    node_traits,
)

from ...freeze.base.scopes import RUN_SCHEMA
from .constraints import PRESENT, ScopeConstraints
from .drafts import Draft, Drafter
from .plans import MOST_CALLS, Plan, PlannedCall
from .replies import Keys
from .sampler import Constraint, Rank
from .schemas import all_of, keyword
from .targets import NestedWorkflow

_USUAL_COUNT = 2


class _Count(NamedTuple):
    """How many calls a node is to make, and how much that matters."""

    rank: Rank
    value: int


def draft_graph(drafter: Drafter, nested: NestedWorkflow, graph: Graph, plan: Plan) -> Draft:
    return _GraphDraft(drafter, nested, graph, plan).draft()


class _GraphDraft:
    """Builds the script of one graph's run from a plan."""

    def __init__(self, drafter: Drafter, nested: NestedWorkflow, graph: Graph, plan: Plan) -> None:
        self._drafter = drafter
        self._sampler = drafter.sampler
        self._random = drafter.sampler.random
        self._nested = nested
        self._graph = graph
        self._plan = plan
        self._tools = {tool["name"]: tool for tool in nested.workflow["tools"]}
        self._nodes = {node["name"]: node for node in graph["nodes"]}
        self._traits = {node["name"]: node_traits(node) for node in graph["nodes"]}
        self._calls = self._assign(plan.calls)
        self._planned_ports = self._ports_towards([*plan.ports, *self._calls])
        self._ports = self._choose_ports()
        self._constraints = ScopeConstraints(
            self._sampler, {"input": nested.workflow["input_schema"], "run": RUN_SCHEMA}
        )
        self._entries: dict[str, list[Keys]] = {}

    def draft(self) -> Draft:
        workflow = self._nested.workflow
        output = [*self._plan.output, PRESENT]
        if workflow["output_kind"] == "json":
            output.append(Constraint(Rank.NEEDED, self._sampler.adopt(workflow["output_schema"])))
        self._constraints.through(self._graph["output"], output)
        for name in reversed(self._ports):
            self._walk_back(self._nodes[name], self._constraints.take(name))
        self._drafter.run_constraints.extend(self._constraints.take("run"))
        needs = [*self._plan.input, self._sampler.declared(workflow["input_schema"])]
        return Draft({"tools": self._entries}, needs + self._constraints.take("input"))

    def _assign(self, calls: list[PlannedCall]) -> dict[str, PlannedCall]:
        """Chooses a node for each call. What must precede an `early` call is made to fail."""
        guards = self._nested.workflow["guards"]
        early = [call.tool["name"] for call in calls if call.early]
        failing = [
            PlannedCall(self._tools[name], fails=True)
            for guard in guards
            if guard["kind"] == "only_after" and guard["tool"] in early
            for name in guard["tools"]
        ]
        assigned = {}
        for call in failing + calls:
            callers = [
                name
                for name, traits in self._traits.items()
                if traits.call
                and traits.call["tool"] == call.tool["name"]
                and call.node in (None, name)
            ]
            loops = [name for name in callers if self._traits[name].loop]
            if callers:
                assigned[self._random.choice(loops if loops and call.times > 1 else callers)] = call
        return assigned

    def _ports_towards(self, names: list[str]) -> dict[str, str]:
        """The ports that must be taken for these nodes to run."""
        ports = dict(self._plan.ports)
        needed = set(names)
        for name, node in reversed(self._nodes.items()):
            if name not in needed:
                continue
            choices = self._traits[name].choices
            if choices and needed.isdisjoint(choices):
                needed.add(self._random.choice(choices))
            for edge in node["edges"]:
                needed.add(edge["source"])
                if edge["port"] is not None:
                    ports.setdefault(edge["source"], edge["port"])
        return ports

    def _choose_ports(self) -> dict[str, str | None]:
        """The nodes that will run, in order, each with the port by which it leaves."""
        ports: dict[str, str | None] = {}
        for name, node in self._nodes.items():
            is_reached = all(
                edge["source"] in ports and edge["port"] in (None, ports[edge["source"]])
                for edge in node["edges"]
            )
            traits = self._traits[name]
            if not is_reached or (traits.choices and not ports.keys() & traits.choices):
                continue
            ports[name] = None
            if traits.ports:
                ports[name] = self._planned_ports.get(name) or self._random.choice(traits.ports)
        return ports

    def _walk_back(self, node: Node, constraints: list[Constraint]) -> None:
        match node["kind"]:
            case "tool":
                self._place_entries(node, [self._call(node, constraints)])
            case "each":
                self._each(node, constraints)
            case "repeat":
                self._repeat(node, constraints)
            case "route":
                self._route(node)
            case "value":
                self._constraints.through(node["value"], [*constraints, PRESENT])
            case "first":
                chosen = next(name for name in node["choices"] if name in self._ports)
                self._constraints.add(chosen, constraints)
            case "block" | "set":
                pass
            case _:
                assert_never(node)

    def _route(self, node: RouteNode) -> None:
        rank = Rank.TARGET if node["name"] in self._planned_ports else Rank.LIKELY
        for port, condition in node["ports"]:
            is_taken = port == self._ports[node["name"]]
            self._constraints.decide(condition, is_taken, rank)
            if is_taken:
                return

    def _each(self, node: EachNode, constraints: list[Constraint]) -> None:
        count, results = self._count_and_results(node, constraints)
        # A call's constraints apply to every item, so those of the first call are enough.
        entries = [self._call(node, results, asks=index == 0) for index in range(count.value)]
        self._place_entries(node, entries)
        items = self._constraints.take("item")
        call = self._calls.get(node["name"])
        if call and call.identical:
            items = [Constraint(Rank.TARGET, {"const": self._sampler.value(items)})]
        self._constraints.for_items(node["over"], items)
        exactly = {"type": "array", "minItems": count.value, "maxItems": count.value}
        self._constraints.through(node["over"], [Constraint(Rank.NEEDED, {"type": "array"})])
        self._constraints.through(node["over"], [Constraint(count.rank, exactly)])

    def _repeat(self, node: RepeatNode, constraints: list[Constraint]) -> None:
        count, results = self._count_and_results(node, constraints)
        passes = max(min(count.value, node["max"]), 1)
        runs_out = count.rank == Rank.TARGET and count.value > node["max"] and self._plan.stop
        entries = []
        for index in reversed(range(passes)):
            is_last = index == passes - 1 and not runs_out
            self._constraints.decide(node["until"], is_last, Rank.DECLARED)
            entries.append(self._call(node, results + self._constraints.take("last")))
        self._constraints.take("last")
        self._place_entries(node, entries[::-1])

    def _count_and_results(
        self, node: EachNode | RepeatNode, constraints: list[Constraint]
    ) -> tuple[_Count, list[Constraint]]:
        """Splits constraints on a loop's results into how many calls, and constraints on each."""
        count, results = _Count(Rank.LIKELY, _USUAL_COUNT), []
        for rank, schema in sorted(constraints, key=lambda constraint: -constraint.rank):
            shape = self._sampler.list_shape([schema])
            # A guard that is to find a pattern in the list finds it in any item.
            has_pattern = bool(keyword(self._sampler.parts([schema]), "pattern"))
            results.append(Constraint(rank, schema if has_pattern else all_of(shape.items)))
            if shape.least or shape.most < count.value:
                count = _Count(
                    rank, int(min(max(count.value, shape.least), shape.most, MOST_CALLS))
                )
        if call := self._calls.get(node["name"]):
            count = _Count(Rank.TARGET, call.times if call.times > 1 else max(count.value, 1))
        return count, results

    def _call(
        self,
        node: ToolNode | EachNode | RepeatNode,
        constraints: list[Constraint],
        *,
        asks: bool = True,
    ) -> Keys:
        call = self._calls.get(node["name"]) or PlannedCall(self._tools[node["tool"]])
        entry, needs = self._drafter.call(
            self._nested, replace(call, result=call.result + constraints)
        )
        # What an earlier value itself declares comes before what a later tool needs of it.
        passed = [
            Constraint(Rank.NEEDED, constraint.schema)
            if constraint.rank == Rank.DECLARED
            else constraint
            for constraint in needs
        ]
        self._constraints.through(node["arguments"], passed if asks else [])
        return entry

    def _place_entries(self, node: ToolNode | EachNode | RepeatNode, entries: list[Keys]) -> None:
        self._entries[node["tool"]] = entries + self._entries.get(node["tool"], [])
