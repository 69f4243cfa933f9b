"""`twincast run`."""

from typing import Annotated

import typer

from twincast.cli.engine import run_in_engine
from twincast.cli.parameters import Artifacts, Caller, Input, ResultAsJson, Tools, Workflow
from twincast.cli.reporting import load


def run(
    workflow: Workflow,
    text: Input = None,
    as_json: ResultAsJson = False,
    file: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Give the run a file. It may be repeated."),
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="The conversation that the run belongs to.")
    ] = None,
    caller: Caller = None,
    journal: Annotated[
        str | None, typer.Option(metavar="FILE", help="Record the run's effects in FILE.")
    ] = None,
    artifacts: Artifacts = None,
    tools: Tools = None,
) -> None:
    """Run a workflow once, without packaging it."""
    options = {
        "--json": "" if as_json else None,
        "--session": session,
        "--caller": caller,
        "--journal": journal,
        "--artifacts": artifacts,
        "--tools": tools,
    }
    run_in_engine(load(workflow), "run", text, options, file or ())
