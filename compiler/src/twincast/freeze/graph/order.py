"""The order in which nodes run: the author's, except that a node waits for those it refers to."""

from __future__ import annotations

import heapq
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from twincast_runtime.spec import Node

from ...source.document import KeyPath
from ..base.context import Context
from .references import awaited_names


def in_execution_order(context: Context, nodes: Mapping[str, Node], at: KeyPath) -> list[Node]:
    sorter = TopologicalSorter({name: _sources(node, nodes) for name, node in nodes.items()})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle: list[str] = error.args[1]
        cause = f"These nodes wait for each other: {' → '.join(cycle)}."
        fix = "Remove one of the references. To run nodes again and again, use `repeat`."
        context.report((*at, cycle[0]), "graph-cycle", cause, fix)
        return list(nodes.values())
    names = list(nodes)
    rank = {name: index for index, name in enumerate(names)}
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, rank[name])
        name = names[heapq.heappop(ready)]
        ordered.append(nodes[name])
        sorter.done(name)
    return ordered


def _sources(node: Node, nodes: Mapping[str, Node]) -> list[str]:
    return [name for name in awaited_names(node) if name in nodes]
