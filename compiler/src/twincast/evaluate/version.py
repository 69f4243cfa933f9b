"""A version of the workflow that is to be run, with the values of its variables."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import Any, NamedTuple

from twincast_runtime.host import VERSION
from twincast_runtime.host.world import resolve_variables
from twincast_runtime.spec import ModelUse, Tool, models_of, tool_traits
from twincast_runtime.values.json import digest

from ..snapshot import Frozen
from ..verify.scenario.endpoints import all_variables

_UNUSED_ADDRESS = "http://unused.invalid"
_UNUSED_VALUE = "twincast-unused"


class Version(NamedTuple):
    frozen: Frozen
    values: dict[str, str]

    def identity(self) -> str:
        """Runs may be mixed while this stays equal. A server may move, and a key be replaced."""
        chosen = {
            each["name"]: self.values.get(each["name"])
            for each in self.frozen.spec["variables"]
            if not each["secret"] and not each["base_url"] and self._is_set(each["name"])
        }
        return digest([VERSION, self.frozen.digest, chosen])

    def secrets(self) -> list[str]:
        names = [each["name"] for each in self.frozen.spec["variables"] if each["secret"]]
        return [self.values[name] for name in names if self._is_set(name)]

    def models(self) -> list[str]:
        names = {use.model["name"] for use in self._uses()}
        for variable, value in self.values.items():
            names = {name.replace(f"${{{variable}}}", value) for name in names}
        return sorted(names)

    def is_priced(self) -> bool:
        return all(use.price for use in self._uses())

    def _uses(self) -> Iterator[ModelUse]:
        spec = self.frozen.spec
        for workflow in (spec, *spec["workflows"].values()):
            yield from models_of(workflow)

    def _is_set(self, name: str) -> bool:
        return self.values.get(name) not in (None, _UNUSED_VALUE)


def version_of(
    frozen: Frozen, environ: Mapping[str, str], scripted: Container[str], *, writes: bool
) -> Version:
    """Raises UsageError if a variable is missing.

    A tool that every case scripts, or whose writes are withheld, is never reached. Nobody needs
    its address or its key to evaluate the workflow.
    """

    def is_reached(tool: Tool) -> bool:
        traits = tool_traits(tool)
        is_withheld = not writes and not tool["read_only"]
        return not (traits.request or traits.mcp) or not (tool["name"] in scripted or is_withheld)

    spec = frozen.spec
    workflows = [spec, *spec["workflows"].values()]
    reached = [
        {**each, "workflows": {}, "tools": [*filter(is_reached, each["tools"])]}
        for each in workflows
    ]
    unused = all_variables(spec) - all_variables(reached)
    contracts: list[Any] = [
        {**each, "default": _UNUSED_ADDRESS if each["base_url"] else _UNUSED_VALUE}
        if each["name"] in unused and each["default"] is None and each["required"]
        else each
        for each in spec["variables"]
    ]
    return Version(frozen, resolve_variables(contracts, environ, environ))
