"""Chooses the port of each route in a draft, and so the nodes that will run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import TypeAlias

from twincast_runtime.spec import Graph, tool_traits

from .graph_map import GraphMap, outwards, within

Ports: TypeAlias = dict[str, str | None]
"""Nodes that run, in order, each with the port by which it leaves."""

# A port that is left to chance may lead to a handoff, after which no node runs.
_TRIES = 8


class PortChooser:
    """Takes the `planned` ports. Any other route takes a favoured port, or else any."""

    def __init__(
        self,
        graph_map: GraphMap,
        random: Random,
        planned: Mapping[str, str],
        is_favoured: Callable[[str, str], bool],
    ) -> None:
        self.planned = dict(planned)
        self.needed: set[str] = set()
        self._map = graph_map
        self._random = random
        self._is_favoured = is_favoured
        self.require(planned)

    def require(self, nodes: Iterable[str]) -> None:
        """Plans the ports that must be taken for these nodes to run. Earlier plans come first."""
        waiting = list(nodes)
        while waiting:
            name = waiting.pop()
            if name in self.needed:
                continue
            self.needed.add(name)
            choices = self._map.choices(name)
            if choices and self.needed.isdisjoint(choices):
                waiting.insert(0, self._random.choice(choices))
            waiting += outwards(name)[1:2]
            for source, port in self._map.sources(name):
                waiting.append(source)
                if port is not None:
                    self.planned.setdefault(source, port)

    def choose(self, graph: Graph, block: str, outer: Ports) -> Ports:
        """The nodes that will run in a graph, or in one pass of a block."""
        names = [within(block, node["name"]) for node in graph["nodes"]]
        for _ in range(_TRIES):
            ports = self._follow(names, outer)
            if self.needed.intersection(names) <= ports.keys():
                break
        return ports

    def _follow(self, names: list[str], outer: Ports) -> Ports:
        taken = dict(outer)
        for name in names:
            choices = self._map.choices(name)
            is_reached = all(
                source in taken and port in (None, taken[source])
                for source, port in self._map.sources(name)
            )
            if not is_reached or (choices and taken.keys().isdisjoint(choices)):
                continue
            taken[name] = self._port_of(name)
            if name in self._map.tools and tool_traits(self._map.tools[name]).handoff:
                break
        return {name: port for name, port in taken.items() if name not in outer}

    def _port_of(self, name: str) -> str | None:
        ports = self._map.traits[name].ports
        if not ports or name in self.planned:
            return self.planned.get(name)
        favoured = [port for port in ports if self._is_favoured(name, port)]
        return self._random.choice(favoured or ports)
