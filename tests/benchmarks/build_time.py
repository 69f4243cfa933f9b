"""Building both packages, against xgen-harness building its two, and the size of what is built."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .measuring import Cost, interleave, measure, print_ratios
from .peers import TWINCAST, WORKFLOW, xgen_build

MOST_ROUNDS = 5


def main(rounds: int) -> None:
    commands = {
        TWINCAST: lambda out: [sys.executable, "-m", "twincast", "build", WORKFLOW, "--out", out],
        "xgen-harness": lambda out: xgen_build("packages", out, "https://orders.example"),
    }
    sizes: dict[str, int] = {}

    def build(command: Callable[[Path], list[str]]) -> Cost:
        with tempfile.TemporaryDirectory(prefix="twincast-build-") as name:
            out = Path(name, "dist")
            _, cost = measure(command(out), os.environ, Path(name))
            [wheel], [tarball] = out.glob("*.whl"), out.glob("*.tgz")
            if command is commands[TWINCAST]:
                sizes.update({file.name: file.stat().st_size for file in (wheel, tarball)})
        return cost

    turns = {name: partial(build, command) for name, command in commands.items()}
    print_ratios(interleave(turns, min(rounds, MOST_ROUNDS)), floor=TWINCAST)
    for name, size in sizes.items():
        print(f"  {name}: {size / 1000:.1f} KB")
