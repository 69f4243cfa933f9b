"""Counts an evaluation's runs and what they spend, and shows both on standard error."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from .records import GradedRun, Outcome, Spending, added, no_spending
from .report.totals import spending

_SECONDS_BETWEEN_LINES = 10


class Meter:
    """`spent` includes the runs that were kept from before an interruption."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.spent: Spending = no_spending()
        self.outcomes: Counter[Outcome] = Counter()

    def count(self, run: GradedRun) -> None:
        self.outcomes[run["grade"]["outcome"]] += 1

    def pay(self, *parts: Spending) -> None:
        self.spent = added(self.spent, *parts)

    def refund(self, part: Spending) -> None:
        """Takes back what an earlier state of a run was counted with."""
        negated: Any = {name: amount and -cast(float, amount) for name, amount in part.items()}
        self.pay(negated)

    def __str__(self) -> str:
        outcomes = "".join(
            f", {count} {'with an outage' if name == 'outage' else name}"
            for name, count in sorted(self.outcomes.items())
        )
        return f"{self.outcomes.total()} of {self.total} runs{outcomes}; {spending(self.spent)}"


class Display:
    """A bar at a terminal. A log gets a line now and then."""

    def __init__(self, bar: Progress, meter: Meter) -> None:
        self._bar = bar
        self._meter = meter
        self._task = bar.add_task(str(meter), total=meter.total, completed=meter.outcomes.total())
        self._next_line = 0.0

    def refresh(self) -> None:
        done = self._meter.outcomes.total()
        self._bar.update(self._task, description=str(self._meter), completed=done)
        if self._bar.disable and (time.monotonic() >= self._next_line or done == self._meter.total):
            self._next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            self._bar.console.out(self._meter, highlight=False)


@contextmanager
def displaying(meter: Meter) -> Iterator[Display]:
    console = Console(stderr=True)
    columns = (BarColumn(20), TextColumn("{task.description}", markup=False), TimeRemainingColumn())
    with Progress(
        *columns, console=console, disable=not console.is_interactive, redirect_stdout=False
    ) as bar:
        yield Display(bar, meter)
