"""Runs the Eclipse Layout Kernel, as elkjs, on the Node that `verify` needs anyway.

Its format is at https://eclipse.dev/elk/documentation/tooldevelopers/graphdatastructure/jsonformat.html
"""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

from ....emit.engines import layout_library

ElkGraph: TypeAlias = dict[str, Any]

_PROGRAM = Path(__file__).with_name("elk.cjs")

# The page is worth more than a picture of a graph that is too tangled to lay out.
_SECONDS = 30


def run_elk(graphs: Sequence[ElkGraph], node: Path) -> list[ElkGraph | None]:
    """The graphs with their positions. None stands for one that ELK did not finish."""
    if not graphs:
        return []
    # The largest come last, so that they are all that a timeout costs.
    order = sorted(range(len(graphs)), key=lambda index: len(graphs[index]["edges"]))
    try:
        printed = subprocess.run(
            [node, _PROGRAM, layout_library()],
            input=json.dumps([graphs[index] for index in order]).encode(),
            capture_output=True,
            env={name: value for name, value in os.environ.items() if name != "NODE_OPTIONS"},
            timeout=_SECONDS,
        ).stdout
    except subprocess.TimeoutExpired as error:
        printed = error.stdout or b""
    *whole_lines, _ = printed.split(b"\n")
    placed = dict(zip(order, map(json.loads, whole_lines), strict=False))
    return [placed.get(index) for index in range(len(graphs))]
