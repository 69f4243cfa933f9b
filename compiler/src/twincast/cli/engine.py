"""Runs a package's own subcommand on a workflow that has not been packaged."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

import typer

if TYPE_CHECKING:
    from twincast.snapshot import Frozen

_WHERE_RESUME_IS = (
    "That command is in the workflow's packages. Run `twincast build` before you edit the "
    "workflow, and install either package."
)


def run_in_engine(
    frozen: Frozen,
    command: str,
    operand: str | None,
    options: dict[str, str | None],
    files: Sequence[str] = (),
) -> NoReturn:
    """Runs the engine's `command` on the snapshot, and exits with its code.

    An option that is None was not given, and a switch that was given is empty.
    """
    import asyncio

    from twincast_runtime.host import Pipeline, Snapshot
    from twincast_runtime.host.command import APPROVAL_REQUIRED, Invocation, execute

    snapshot = Snapshot(frozen.spec, frozen.digest)
    pipeline = Pipeline[object, object](snapshot, interpreters=frozen.interpreters)
    given = {name: value for name, value in options.items() if value is not None}
    code = asyncio.run(execute(pipeline, Invocation(command, operand, given, files)))
    if code == APPROVAL_REQUIRED and "--json" not in given:
        print(_WHERE_RESUME_IS, file=sys.stderr)
    raise typer.Exit(code)
