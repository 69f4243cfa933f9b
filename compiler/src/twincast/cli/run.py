"""`twincast run`."""

from typing import Annotated

import typer

from twincast.cli.engine import run_in_engine
from twincast.cli.parameters import Workflow
from twincast.cli.reporting import load


def run(
    workflow: Workflow,
    text: Annotated[
        str | None,
        typer.Argument(
            metavar="[INPUT | -]",
            help="Text, or JSON if the input schema is not a string. Default: standard input.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the whole result as JSON.")
    ] = False,
    file: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Give the run a file. It may be repeated."),
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="The conversation that the run belongs to.")
    ] = None,
    caller: Annotated[
        str | None, typer.Option(metavar="ID", help="Who is asking. Default: TWINCAST_CALLER.")
    ] = None,
    journal: Annotated[
        str | None, typer.Option(metavar="FILE", help="Record the run's effects in FILE.")
    ] = None,
    artifacts: Annotated[
        str | None, typer.Option(metavar="DIR", help="Save the run's reports and files in DIR.")
    ] = None,
    tools: Annotated[
        str | None,
        typer.Option(metavar="MODULE", help="Take the workflow's host functions from MODULE."),
    ] = None,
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
