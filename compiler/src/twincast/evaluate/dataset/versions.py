"""The versions of a workflow that a data set is read for."""

from __future__ import annotations

from twincast_runtime.spec import Spec, Tool


class Versions:
    """`tools` has every tool of either version at any depth, by name, each with its snapshot."""

    def __init__(self, new: Spec, old: Spec | None) -> None:
        self.new = new
        self.specs = [new] if old is None else [new, old]
        self.tools: dict[str, list[tuple[Spec, Tool]]] = {}
        for spec in self.specs:
            for workflow in (spec, *spec["workflows"].values()):
                for tool in workflow["tools"]:
                    self.tools.setdefault(tool["name"], []).append((spec, tool))
