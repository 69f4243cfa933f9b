"""Arguments and options that several commands take. A command's `--json` is named `as_json`."""

from pathlib import Path
from typing import Annotated

import typer

Workflow = Annotated[
    Path,
    typer.Argument(metavar="WORKFLOW", help="A workflow file, its folder, or a spec.json."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the report as JSON.")]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIST", help="Where to write. Default: dist/ beside the workflow."),
]
