"""Runs a graph's chains of nodes in waves, so that independent nodes run side by side."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TypeAlias

from ...core.endings import Ending, Stop
from ...core.frame import Frame
from ...spec import Node, Schedule, node_traits
from .branches import in_branches
from .progress import Progress

_RunChain: TypeAlias = Callable[[Frame, list[Node]], Awaitable[Ending | None]]


async def run_schedule(
    frame: Frame, nodes: list[Node], schedule: Schedule, progress: Progress, run: _RunChain
) -> Ending | None:
    """Gives the ending of the first chain that has one, when its whole wave is over."""
    chains = [[nodes[index] for index in chain["nodes"]] for chain in schedule["chains"]]
    waiting = dict(enumerate(schedule["chains"]))
    while waiting:
        ready = [at for at, chain in waiting.items() if waiting.keys().isdisjoint(chain["after"])]
        # A chain that makes no call goes first and alone, so that what waits for it joins the wave.
        instant = next((at for at in ready if not _makes_calls(chains[at], progress)), None)
        wave = ready[: schedule["concurrency"]] if instant is None else [instant]
        if ending := await _run_wave(frame, [chains[at] for at in wave], run):
            return ending
        for at in wave:
            del waiting[at]
    return None


def _makes_calls(chain: list[Node], progress: Progress) -> bool:
    has_calls = any(traits.call or traits.block for traits in map(node_traits, chain))
    return has_calls and progress.reaches(chain[0])


async def _run_wave(frame: Frame, wave: list[list[Node]], run: _RunChain) -> Ending | None:
    if len(wave) == 1:
        return await run(frame, wave[0])
    endings = await in_branches(frame, "branch", wave, run)
    return endings if isinstance(endings, Stop) else next(filter(None, endings), None)
