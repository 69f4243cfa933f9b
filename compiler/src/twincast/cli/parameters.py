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
VerifiedDist = Annotated[
    Path, typer.Argument(metavar="DIST", help="A folder that `twincast verify` has passed.")
]
RequireSigner = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="Refuse it unless it is signed by a key in this OpenSSH allowed_signers file.",
    ),
]
Revoked = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Public keys, or a revocation list, that no longer count."),
]
Tools = Annotated[
    str | None,
    typer.Option(metavar="MODULE", help="Take the workflow's host functions from MODULE."),
]
Junit = Annotated[
    Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Also write JUnit XML.")
]

# Those of `run` and `record`.
Input = Annotated[
    str | None,
    typer.Argument(
        metavar="[INPUT | -]",
        help="Text, or JSON if the input schema is not a string. Default: standard input.",
    ),
]
ResultAsJson = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]
Caller = Annotated[
    str | None, typer.Option(metavar="ID", help="Who is asking. Default: TWINCAST_CALLER.")
]
Artifacts = Annotated[
    str | None, typer.Option(metavar="DIR", help="Save the run's reports and files in DIR.")
]
