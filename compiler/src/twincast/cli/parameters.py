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
