"""The part of a scenario that a process is started with. Runs can share one only if it is equal."""

from __future__ import annotations

from typing import NamedTuple

from twincast_runtime.spec import Spec

from . import DEFAULT_NOW, Scenario
from .endpoints import all_sources
from .real_servers import real_calls
from .variables import supplied_values


class Setting(NamedTuple):
    """The variables, time, seed and real servers that a scenario's process starts with.

    `real_sources` names the MCP tools that are left to their servers.
    """

    values: tuple[tuple[str, str], ...]
    now: str
    seed: str
    real_sources: frozenset[str]


def setting_of(spec: Spec, scenario: Scenario, *, scripted: bool) -> Setting:
    """A scenario's setting. With `scripted`, no tool is left to a real server."""
    # A time that nothing reads would only cost the scenario a process of its own.
    reads_clock = spec["reads_clock"] or scenario.may_wait()
    return Setting(
        values=tuple(sorted(supplied_values(spec, scenario).items())),
        now=scenario.now if reads_clock else DEFAULT_NOW,
        seed=scenario.seed,
        real_sources=frozenset(() if scripted else all_sources(real_calls(spec, scenario))),
    )
