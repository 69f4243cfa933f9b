"""`twincast lock`."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from twincast.cli.parameters import AsJson, Workflow
from twincast.cli.reporting import print_diagnostics, print_json

if TYPE_CHECKING:
    from twincast.lock.changes import Change


def lock(workflow: Workflow, as_json: AsJson = False) -> None:
    """Ask the workflow's MCP servers for their tools, and record them in twincast.lock."""
    from twincast.lock.update import update_locks

    update = update_locks(workflow, os.environ)
    if as_json:
        locks = [
            {"path": str(path), "changes": [asdict(change) for change in changes]}
            for path, changes in update.changes.items()
        ]
        diagnostics = [warning.to_json() for warning in update.warnings]
        print_json({"ok": True, "diagnostics": diagnostics, "locks": locks})
        return
    print_diagnostics(update.warnings)
    if not update.changes:
        print("The workflow has no `mcp` entry, so it needs no lock.")
    for path, changes in update.changes.items():
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        print(f"{shown} has changed:" if changes else f"{shown} is up to date.")
        for change in changes:
            print(f"  {_describe(change)}")


def _describe(change: Change) -> str:
    subject = change.server if change.tool is None else f"{change.server}/{change.tool}"
    fields = f": {', '.join(change.fields)}" if change.fields else ""
    return f"{change.kind:<8} {subject} in {change.workflow}{fields}"
