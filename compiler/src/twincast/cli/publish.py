"""`twincast publish`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twincast.cli.parameters import AsJson
from twincast.cli.reporting import print_json

if TYPE_CHECKING:
    from twincast.release.publish.shipment import ReleaseFile

_FAILED = 1


def publish(
    dist: Annotated[
        Path, typer.Argument(metavar="DIST", help="A folder that `twincast verify` has passed.")
    ],
    pypi: Annotated[
        str | None, typer.Option(metavar="URL", help="Where twine uploads. Default: twine's own.")
    ] = None,
    pypi_index: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where pip finds those uploads. Default: simple/ there."),
    ] = None,
    npm: Annotated[
        str | None, typer.Option(metavar="URL", help="The npm registry. Default: npm's own.")
    ] = None,
    with_engine: Annotated[
        bool, typer.Option("--with-engine", help="Publish a `dependency` engine too.")
    ] = False,
    require_eval: Annotated[
        bool,
        typer.Option("--require-eval", help="Refuse a build that has not passed `twincast eval`."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Make every check, and upload nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Publish both packages as one release. After a failure, running it again completes it."""
    import tempfile

    from twincast.release.publish.checks import check_evaluation
    from twincast.release.publish.npm import NpmRegistry
    from twincast.release.publish.pair import Publication
    from twincast.release.publish.pypi import PythonIndex
    from twincast.release.publish.registry import PublishError
    from twincast.release.publish.shipment import describe_progress
    from twincast.verify.report.verification import NotVerifiedError, require_verified

    def say(line: str) -> None:
        print(line, file=sys.stderr if as_json else sys.stdout, flush=True)

    publication = failure = None
    try:
        verified = require_verified(dist)
        if require_eval:
            evaluated = check_evaluation(verified.release)
            say(f"These packages have passed their evaluation, in which {evaluated.tally()}.")
        index = PythonIndex(pypi, pypi_index)
        registry = NpmRegistry(npm, verified.release.npm, may_prompt=not as_json)
        with tempfile.TemporaryDirectory(prefix="twincast-", ignore_cleanup_errors=True) as work:
            publication = Publication(verified, index, registry, Path(work), with_engine, say)
            publication.run(dry_run=dry_run)
    except (NotVerifiedError, PublishError) as error:
        failure = str(error)
    except KeyboardInterrupt:
        failure = "Interrupted."

    files = publication.files if publication else []
    failure = failure and f"{failure}\n{describe_progress(files)}"
    if as_json:
        print_json({"ok": not failure, "error": failure, "files": list(map(_describe, files))})
    elif failure:
        print(f"error: {failure}", file=sys.stderr)
    if failure:
        raise typer.Exit(_FAILED)


def _describe(file: ReleaseFile) -> dict[str, str]:
    return {"file": file.path.name, "registry": file.registry.address, "state": file.state}
