"""Plans which nodes may run side by side, so that each sees what it would see one at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from twincast_runtime.spec import Chain, Graph, Node, Tool, Workflow, node_traits, tool_traits

from .references import awaited_names, graphs_in, paths_of, with_inner_nodes

_THE_RUN = ("run", "")


class _Footprint(NamedTuple):
    """What a node changes and what it depends on, beside the values of nodes.

    That is a member of the state, a tool's success for `only_after`, or whether the run goes on.
    """

    changes: set[tuple[str, str]]
    reads: set[tuple[str, str]]

    def meets(self, other: _Footprint) -> bool:
        return bool(self.changes & other.reads or self.reads & other.changes)


def plan_chains(workflow: Workflow, workflows: Mapping[str, Workflow]) -> None:
    """Fills in the schedule of a workflow's graph and of its blocks."""
    for graph in graphs_in(workflow["graph"]):
        if "schedule" in graph:
            nodes = graph["nodes"]
            footprints = [_footprint(node, workflow, workflows) for node in nodes]
            graph["schedule"]["chains"] = _chains(_predecessors(nodes, footprints))


def predecessors_by_state(graph: Graph, workflow: Workflow) -> list[list[int]]:
    """For each node of a graph with no schedule, those that it follows for a value or the state."""
    nodes = graph["nodes"]
    return _predecessors(nodes, [_state_footprint(node, workflow) for node in nodes])


def _state_footprint(node: Node, workflow: Workflow) -> _Footprint:
    changes, reads = set(), {_THE_RUN}
    for each in with_inner_nodes(node):
        changes |= {("state", assignment["name"]) for assignment in node_traits(each).assignments}
    reads |= changes
    for member in workflow["graph"].get("state", []) if workflow["graph"] else []:
        whole = ["run", "state", member["name"]]
        if any(path[:3] == whole[: len(path)] for path in paths_of(node)):
            reads.add(("state", member["name"]))
    return _Footprint(changes, reads)


def _footprint(node: Node, workflow: Workflow, workflows: Mapping[str, Workflow]) -> _Footprint:
    changes, reads = _state_footprint(node, workflow)
    for tool in _tools_of(node, workflow, workflows):
        changes.add(_THE_RUN if tool_traits(tool).handoff else ("tool", tool["name"]))
        for guard in workflow["guards"]:
            if guard["kind"] == "only_after" and guard["tool"] == tool["name"]:
                reads |= {("tool", name) for name in guard["tools"]}
    return _Footprint(changes, reads)


def _tools_of(node: Node, workflow: Workflow, workflows: Mapping[str, Workflow]) -> Iterator[Tool]:
    """The tools that the node calls, and those that the model of a model node may call."""
    calls = [node_traits(each).call for each in with_inner_nodes(node)]
    names = {call["tool"] for call in calls if call}
    for tool in workflow["tools"]:
        if tool["name"] in names:
            yield tool
            traits = tool_traits(tool)
            if traits.inline and traits.workflow:
                yield from workflows[traits.workflow]["tools"]


def _predecessors(nodes: list[Node], footprints: list[_Footprint]) -> list[list[int]]:
    """For each node, those that it waits for, less those that it waits for through another."""
    ancestors: list[set[int]] = []
    predecessors = []
    for index, node in enumerate(nodes):
        names, direct, known = set(awaited_names(node)), [], set()
        for earlier in reversed(range(index)):
            if earlier in known:
                continue
            if nodes[earlier]["name"] in names or footprints[index].meets(footprints[earlier]):
                direct.append(earlier)
                known |= {earlier, *ancestors[earlier]}
        ancestors.append(known)
        predecessors.append(direct)
    return predecessors


def _chains(predecessors: list[list[int]]) -> list[Chain]:
    """A node joins the chain of its only predecessor, if no other node waits for that one."""
    followers = Counter(index for direct in predecessors for index in direct)
    chains: list[Chain] = []
    chain_of: list[int] = []
    for index, direct in enumerate(predecessors):
        if len(direct) == 1 and followers[direct[0]] == 1:
            chain_of.append(chain_of[direct[0]])
        else:
            chain_of.append(len(chains))
            chains.append({"nodes": [], "after": sorted(chain_of[each] for each in direct)})
        chains[chain_of[index]]["nodes"].append(index)
    return chains
