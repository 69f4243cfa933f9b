"""What can be known of a graph's nodes without a run: where each lies, and what it depends on."""

from __future__ import annotations

from functools import cached_property

from twincast_runtime.spec import NodeTraits, Spec, Tool, Workflow, node_traits, tool_traits

from ...freeze.graph.references import awaited_names, named_nodes, paths_of


class GraphMap:
    """The nodes of a graph and of its blocks, in order and named as events name them.

    That of an agent is empty.
    """

    def __init__(self, spec: Spec, workflow: Workflow) -> None:
        self.nodes = dict(named_nodes(workflow["graph"]))
        self.traits = {name: node_traits(node) for name, node in self.nodes.items()}
        tools = {tool["name"]: tool for tool in workflow["tools"]}
        self.tools = {
            name: tools[traits.call["tool"]] for name, traits in self.traits.items() if traits.call
        }
        """By node, the tool that it calls."""
        self._callers: dict[str, list[str]] = {}
        self._askers: dict[str, list[str]] = {}
        for name, tool in self.tools.items():
            self._callers.setdefault(tool["name"], []).append(name)
            for offered in _offered_by(spec, tool):
                self._askers.setdefault(offered["name"], []).append(name)

    def callers(self, tool: str) -> list[str]:
        """The nodes that call the tool themselves."""
        return self._callers.get(tool, [])

    def askers(self, tool: str) -> list[str]:
        """The model nodes whose model may call the tool."""
        return self._askers.get(tool, [])

    def setters(self, member: str) -> list[str]:
        return [
            name
            for name, traits in self.traits.items()
            if any(each["name"] == member for each in traits.assignments)
        ]

    def seen_from(self, node: str, name: str) -> str | None:
        """The node that `name` means in the templates and edges of `node`, if it means one."""
        candidates = (within(block, name) for block in (*outwards(node)[1:], ""))
        return next((each for each in candidates if each in self.nodes), None)

    def sources(self, node: str) -> list[tuple[str, str | None]]:
        """The node and the port of each edge into a node."""
        edges = self.nodes[node]["edges"]
        return [(str(self.seen_from(node, edge["source"])), edge["port"]) for edge in edges]

    def choices(self, node: str) -> list[str]:
        return [str(self.seen_from(node, name)) for name in self.traits[node].choices]

    def loops_around(self, node: str) -> list[str]:
        """Those of the node and its blocks that loop, from the inside out."""
        return [name for name in outwards(node) if self.traits[name].loop]

    def is_caught(self, node: str) -> bool:
        """Whether the run goes on after the node has failed."""
        around = [self.traits[name] for name in outwards(node) if name]
        bodies = (traits.call or traits.block for traits in around)
        return any(body and body["on_error"] is not None for body in bodies)

    def needs_a_port(self, node: str) -> bool:
        """Whether some choice of a route has the node skipped."""
        return any(port is not None for _, port in self._conditions[node])

    def comes_after(self, node: str, tool: str) -> bool:
        """Whether a call of the tool has always succeeded by the time that the node runs."""
        earlier = list(self.nodes)[: list(self.nodes).index(node)]
        return any(
            caller in earlier
            and set(outwards(caller)[1:]) <= set(outwards(node))
            and self._conditions[caller] <= self._conditions[node]
            and _must_succeed(self.traits[caller])
            for caller in self.callers(tool)
        )

    @cached_property
    def behind_code(self) -> set[str]:
        """The nodes that depend on what code returns, be it through other nodes or the state."""
        decided = {name for name, tool in self.tools.items() if tool_traits(tool).code}
        decided |= {block for name in decided for block in outwards(name)[1:]}
        behind: set[str] = set()
        known = -1
        while known < len(behind):
            known = len(behind)
            for name in self.nodes:
                is_inside = not behind.isdisjoint(outwards(name)[1:])
                if is_inside or any(each in decided or each in behind for each in self._read(name)):
                    behind.add(name)
        return behind

    def code_before(self, node: str) -> set[str]:
        """The code nodes whose values reach the node without passing through another call."""
        found: set[str] = set()
        seen, waiting = {node}, [node]
        while waiting:
            name = waiting.pop()
            sources = set(filter(None, self._read(name)))
            if any(path[0] in ("item", "last") for path in paths_of(self.nodes[name])):
                sources.update(self.loops_around(name))
            sources.update(each for each in self.nodes if name in outwards(each)[1:2])
            for source in sources - seen:
                seen.add(source)
                if source not in self.tools and not self.traits[source].ports:
                    waiting.append(source)
                elif source in self.tools and tool_traits(self.tools[source]).code:
                    found.add(source)
        return found

    def _read(self, node: str) -> list[str | None]:
        """The nodes that it waits for, and those that set a member of the state that it reads."""
        members = [path[2] for path in paths_of(self.nodes[node]) if is_state(path)]
        awaited = [self.seen_from(node, name) for name in awaited_names(self.nodes[node])]
        return [*awaited, *(each for member in members for each in self.setters(str(member)))]

    @cached_property
    def _conditions(self) -> dict[str, frozenset[tuple[str, str | None]]]:
        """By node, the ports that must be taken and the `first` nodes that must run before it."""
        conditions: dict[str, frozenset[tuple[str, str | None]]] = {}
        for name in self.nodes:
            sources = self.sources(name)
            own = [edge for edge in sources if edge[1] is not None]
            own += [(name, None)] if self.traits[name].choices else []
            before = [*(source for source, _ in sources), *outwards(name)[1:2]]
            conditions[name] = frozenset(own).union(*(conditions[each] for each in before))
        return conditions


def within(outer: str, name: str) -> str:
    """The name of something inside a block or a sub-workflow. The top has the empty name."""
    return f"{outer}/{name}" if outer else name


def outwards(node: str) -> list[str]:
    """The node, and then each block around it."""
    parts = node.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts), 0, -1)]


def is_state(path: list[str | int | None]) -> bool:
    """Whether a path leads to or into one member of the state."""
    return len(path) > 2 and path[:2] == ["run", "state"]


def _must_succeed(traits: NodeTraits) -> bool:
    """Whether the node makes at least one call, and goes on only if that succeeds."""
    may_make_none = traits.loop is not None and traits.loop["kind"] == "each"
    return traits.call is not None and traits.call["on_error"] is None and not may_make_none


def _offered_by(spec: Spec, tool: Tool) -> list[Tool]:
    traits = tool_traits(tool)
    return spec["workflows"][traits.workflow]["tools"] if traits.inline and traits.workflow else []
