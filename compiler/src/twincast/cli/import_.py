"""`twincast import`."""

from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.parameters import AsJson
from twincast.cli.reporting import CHECK_FAILED, print_diagnostics, print_json


def import_(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A Dify export, a docker-agent file, or what xgen-harness built."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the workflow.")],
    as_json: AsJson = False,
) -> None:
    """Turn another tool's workflow into a workflow folder, and list what differs."""
    from twincast.diagnostics import WorkflowError
    from twincast.importers.base.folder import notes_text, write_folder
    from twincast.importers.formats import convert_file
    from twincast.snapshot import load_snapshot

    conversion = convert_file(file)
    files = write_folder(conversion, out)
    try:
        load_snapshot(out)
        mistakes = []
    except WorkflowError as error:
        # Locking starts servers, so it is left to the user. The notes say so.
        mistakes = [each for each in error.diagnostics if each.code != "missing-lock"]

    if as_json:
        print_json(
            {
                "ok": not mistakes,
                "files": [str(path) for path in files],
                "notes": [note._asdict() for note in conversion.notes],
                "diagnostics": [mistake.to_json() for mistake in mistakes],
            }
        )
    else:
        print(*(f"Wrote {path}" for path in files), sep="\n", end="\n\n")
        print(notes_text(conversion.notes), end="")
        print_diagnostics(mistakes)
    if mistakes:
        raise typer.Exit(CHECK_FAILED)
