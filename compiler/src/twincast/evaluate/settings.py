"""What the user has asked of an evaluation."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class Settings(NamedTuple):
    """The command's arguments. `tools` is the module with the host functions."""

    target: Path
    dataset: Path
    against: Path | None
    judge: Path | None
    out: Path | None
    repeats: int
    jobs: int
    min_pass: float | None
    max_cost: float | None
    allow_writes: bool
    tools: str | None
    fresh: bool
