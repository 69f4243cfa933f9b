"""`runs`: the records of all callers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from twincast.cli.reporting import print_json
from twincast_runtime.host import UsageError

from .parameters import AsJson, Db, opened, print_table

if TYPE_CHECKING:
    from ..store.database import Database
    from ..store.records import Run


def runs(
    run_id: Annotated[
        str | None, typer.Argument(metavar="[RUN_ID]", help="Show this run's record.")
    ] = None,
    workflow: Annotated[str | None, typer.Option(metavar="NAME", help="Only its runs.")] = None,
    caller: Annotated[str | None, typer.Option(metavar="NAME", help="Only their runs.")] = None,
    state: Annotated[
        Literal["queued", "running", "paused", "finished"] | None,
        typer.Option(help="Only runs in this state."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many of the newest.")] = 50,
    journal: Annotated[
        bool, typer.Option("--journal", help="Print the run's journal, if it is kept.")
    ] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="Stop the run.")] = False,
    db: Db = None,
    as_json: AsJson = False,
) -> None:
    """List runs, or show or stop one."""
    from ..store import records, transitions

    if run_id is None and (journal or cancel):
        raise UsageError("--journal and --cancel need a RUN_ID. Without them, the runs are listed.")
    with opened(db) as database:
        if run_id is None:
            workflows = None if workflow is None else [workflow]
            found = database.call_blocking(
                records.list_runs, limit, caller=caller, workflows=workflows, state=state
            )
            _print_runs(found, as_json)
            return
        if cancel:
            database.call_blocking(transitions.cancel, run_id)
        if journal:
            _print_journal(database, _find(database, run_id))
        else:
            print_json(_find(database, run_id).record())


def _find(database: Database, run_id: str) -> Run:
    from ..store import records

    for run in database.call_blocking(records.read_runs, [run_id]):
        return run
    raise UsageError(f"There is no run {run_id}. `twincast-gateway runs` lists them.")


def _print_runs(found: list[Run], as_json: bool) -> None:
    listed = [run.record() for run in found]
    if as_json:
        print_json(listed)
        return
    fields = ["run_id", "started_at", "workflow", "version", "caller"]
    rows = [
        [*(each[field] for field in fields), each["stop_reason"] or each["state"]]
        for each in listed
    ]
    print_table(["RUN", "STARTED", "WORKFLOW", "VERSION", "CALLER", "OUTCOME"], rows)
    for each in listed:
        if "warning" in each:
            print(f"{each['run_id']}: {each['warning']}")


def _print_journal(database: Database, run: Run) -> None:
    """In the format that a package's `replay` reads."""
    from twincast_runtime.values.json import canonical

    from ..store import content

    lines = database.call_blocking(content.read_journal, run.id)
    if not lines:
        raise UsageError(
            f"The content of run {run.id} was erased when it ended. "
            f"To keep that of later runs, set workflows.{run.workflow}.keep_content."
        )
    record = run.record()
    if record["stop_reason"] not in (None, "cancelled"):
        ending = {key: record[key] for key in ("stop_reason", "trace_digest")}
        lines.append(canonical({"type": "end", **ending}))
    print("\n".join(lines))
