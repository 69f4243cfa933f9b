"""`twincast sign`."""

from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.parameters import AsJson, VerifiedDist
from twincast.cli.reporting import fail, print_json, require_unaltered


def sign(
    dist: VerifiedDist,
    key: Annotated[
        Path,
        typer.Option(
            "--key",
            metavar="KEY",
            help="An OpenSSH private key, or the public half of one that ssh-agent holds.",
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Sign a verified release: both packages, the snapshot and the verification."""
    from twincast.release.received import vouched_files
    from twincast.release.trust.signatures import check_key, signature_path
    from twincast.release.trust.statement import write_statement
    from twincast.verify.report.verification import NotVerifiedError, require_verified

    check_key(key)
    try:
        verified = require_verified(dist)
    except NotVerifiedError as error:
        fail(str(error), as_json)
    require_unaltered(dist, as_json)
    files = vouched_files(dist) | verified.files_with_record
    statement = write_statement(dist, files, key)
    if as_json:
        paths = {"statement": str(statement), "signature": str(signature_path(statement))}
        print_json({"ok": True, **paths, "files": sorted(files)})
        return
    print(f"Signed {verified.release.name} {verified.release.version}: {statement} covers")
    print("\n".join(f"  {name}" for name in sorted(files)))
