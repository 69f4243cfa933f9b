"""Measuring contenders in turn, and printing their costs as ratios to a floor."""

import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

STOPWATCH = Path(__file__).with_name("stopwatch.py")
WARM_UP_ROUNDS = 2
HEADINGS = {
    "first_ms": "first delta, ms",
    "wall_ms": "wall, ms",
    "cpu_ms": "CPU, ms",
    "peak_mib": "peak, MiB",
}

Figures = TypeVar("Figures", bound=NamedTuple)


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    peak_mib: float


class Times(NamedTuple):
    wall_ms: float
    cpu_ms: float


def measure(command: Sequence[str], env: Mapping[str, str], cwd: Path) -> tuple[str, Cost]:
    """Run a command that must succeed. Returns what it printed and what it cost."""
    finished = subprocess.run(
        [sys.executable, "-I", "-S", STOPWATCH, *command],
        env=env,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert finished.returncode == 0, finished.stderr
    output, _, report = finished.stdout.rstrip("\n").rpartition("\n")
    exit_code, wall, cpu, peak = map(float, report.split())
    assert exit_code == 0, f"{command} exited with {exit_code:g}:\n{output}{finished.stderr}"
    return output, Cost(wall * 1000, cpu * 1000, peak / 2**20)


def interleave(contenders: Mapping[str, Callable[[], Figures]], rounds: int) -> dict[str, Figures]:
    """Each contender's medians. They take turns, so a busy spell on the machine slows all alike."""
    samples: dict[str, list[Figures]] = {name: [] for name in contenders}
    order = list(contenders)
    for _ in range(WARM_UP_ROUNDS + rounds):
        for name in order:
            samples[name].append(contenders[name]())
        order.reverse()
    return {name: _medians(costs[WARM_UP_ROUNDS:]) for name, costs in samples.items()}


def _medians(costs: Sequence[Figures]) -> Figures:
    return costs[0]._make(median(column) for column in zip(*costs, strict=True))


def print_ratios(costs: Mapping[str, Figures], floor: str) -> None:
    print(f"  {'':<24}" + "".join(f"{HEADINGS[field]:>18}" for field in costs[floor]._fields))
    for name, cost in costs.items():
        pairs = zip(cost, costs[floor], strict=True)
        cells = [
            f"{value:.{2 if value < 10 else 1}f}  {value / base:.2f}×" for value, base in pairs
        ]
        print(f"  {name:<24}" + "".join(f"{cell:>18}" for cell in cells), flush=True)
