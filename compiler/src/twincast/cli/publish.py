"""`twincast publish`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twincast.cli.parameters import AsJson, RequireSigner, Revoked
from twincast.cli.reporting import CHECK_FAILED, print_json

if TYPE_CHECKING:
    from twincast.release.publish.pypi import PythonIndex
    from twincast.release.publish.shipment import ReleaseFile
    from twincast.release.received import Received


def publish(
    dist: Annotated[
        Path,
        typer.Argument(
            metavar="DIST", help="A folder that `twincast verify` has passed, or a bundle."
        ),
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
    with_dependencies: Annotated[
        bool,
        typer.Option("--with-dependencies", help="Publish a bundle's dependencies too."),
    ] = False,
    require_eval: Annotated[
        bool,
        typer.Option("--require-eval", help="Refuse a build that has not passed `twincast eval`."),
    ] = False,
    require_signer: RequireSigner = None,
    revoked: Revoked = None,
    wait: Annotated[
        float,
        typer.Option(metavar="MINUTES", min=0, help="How long a registry may take to list a file."),
    ] = 30,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Make every check, and upload nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Publish both packages as one release. After a failure, running it again completes it."""
    from twincast.emit import engines
    from twincast.folders import temporary_folder
    from twincast.release.publish.checks import check_evaluation
    from twincast.release.publish.npm import NpmRegistry
    from twincast.release.publish.pair import Publication
    from twincast.release.publish.pypi import PythonIndex
    from twincast.release.publish.registry import PublishError
    from twincast.release.publish.shipment import describe_progress
    from twincast.release.received import receive
    from twincast.release.trust.signatures import Signers
    from twincast.verify.report.verification import NotVerifiedError, require_verified

    def say(line: str) -> None:
        print(line, file=sys.stderr if as_json else sys.stdout, flush=True)

    signers = Signers.from_options(require_signer, revoked)
    publication = failure = None
    try:
        with (
            receive(dist, signers) as received,
            temporary_folder() as work,
        ):
            verified = require_verified(received.path)
            release = verified.release
            if received.signer:
                say(f"These packages are signed by {received.signer}.")
            if require_eval:
                tally = check_evaluation(release).tally()
                say(f"These packages have passed their evaluation, in which {tally}.")
            index = PythonIndex(pypi, pypi_index)
            registry = engine_registry = NpmRegistry(npm, release.npm, may_prompt=not as_json)
            if release.engine_files and not with_engine:
                # An installer looks for the engine outside the package's scope.
                engine_registry = NpmRegistry(npm, engines.NAME, may_prompt=False)
            publication = Publication(
                verified=verified,
                pypi=index,
                npm=registry,
                engine_npm=engine_registry,
                work=work,
                with_engine=with_engine,
                dependencies_from=_bundle_of(received, index) if with_dependencies else None,
                say=say,
            )
            publication.run(dry_run=dry_run, wait_minutes=wait)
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
        raise typer.Exit(CHECK_FAILED)


def _bundle_of(received: Received, index: PythonIndex) -> Path:
    """The unpacked bundle whose dependencies are to be published."""
    from twincast.release.received import is_bundle
    from twincast_runtime.host import UsageError

    if index.is_public:
        raise UsageError("--with-dependencies is for an index of your own. Name it with --pypi.")
    if received.bundle:
        return received.bundle
    if received.signer:
        raise UsageError(
            "A release's signature does not cover its dependencies. Name the signed bundle's zip."
        )
    folder = received.path.resolve().parent
    if not is_bundle(folder):
        raise UsageError("--with-dependencies takes them from a bundle. Name one in place of DIST.")
    return folder


def _describe(file: ReleaseFile) -> dict[str, str]:
    return {"file": file.path.name, "registry": file.registry.address, "state": file.state}
