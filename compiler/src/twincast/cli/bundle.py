"""`twincast bundle`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twincast.cli.parameters import AsJson
from twincast.cli.reporting import print_json

if TYPE_CHECKING:
    from twincast.emit.evaluation_file import Evaluated
    from twincast.emit.release import Release

_CHECK_FAILED = 1


def bundle(
    dist: Annotated[
        Path, typer.Argument(metavar="DIST", help="A folder that `twincast verify` has passed.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The file to write.")],
    platform: Annotated[
        list[str] | None,
        typer.Option(
            metavar="P",
            help="linux-x86_64, linux-aarch64, macos-arm64 or windows-x86_64. "
            "Repeat it for several. Default: this one.",
        ),
    ] = None,
    python: Annotated[
        list[str] | None,
        typer.Option(metavar="X.Y", help="Repeat it for several. Default: this one."),
    ] = None,
    scenarios: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="The verified scenarios, for the self-test. Default: scenarios/ beside DIST.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write one zip that installs both packages in a closed network."""
    import hashlib

    from rich.console import Console

    from twincast.emit.folder import replace_files
    from twincast.release.bundle.assemble import assemble
    from twincast.release.bundle.targets import choose_targets
    from twincast.verify.report.verification import NotVerifiedError, require_verified
    from twincast.verify.run.environments.installers import InstallError
    from twincast_runtime.host import UsageError

    targets = choose_targets(platform or [], python or [])
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"{out} is not the name of a zip file. Write --out FILE.zip.")
    if scenarios and not scenarios.exists():
        raise UsageError(f"There is no file or folder {scenarios}. Correct --scenarios.")
    try:
        verified = require_verified(dist)
        evaluated = _evaluation_to_carry(verified.release)
        with Console(stderr=True).status("Collecting the dependencies"):
            scenarios = scenarios or dist.resolve().parent / "scenarios"
            made = assemble(verified, evaluated, targets, scenarios)
    except (NotVerifiedError, InstallError) as error:
        if as_json:
            print_json({"ok": False, "error": str(error)})
        else:
            print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(_CHECK_FAILED) from None
    replace_files(out.parent, {out.name: made.content}, [])

    digest = hashlib.sha256(made.content).hexdigest()
    names = [target.name for target in targets]
    evaluation = None if evaluated is None else "passed" if evaluated.ok else "failed"
    if as_json:
        contents = {"targets": names, "servers": made.servers, "journals": made.journals}
        file = {"bundle": str(out), "sha256": digest}
        print_json(
            {
                "ok": True,
                **file,
                **contents,
                "to_provide": made.to_provide,
                "evaluation": evaluation,
            }
        )
        return
    release = verified.release
    print(f"Bundled {release.name} {release.version}: {out} ({len(made.content) / 1e6:.1f} MB)")
    print(f"  SHA-256      {digest}")
    print(f"  For          {', '.join(names)}")
    print(f"  MCP servers  {', '.join(made.servers) or 'none'}")
    print(f"  Journals     {made.journals}")
    if evaluated:
        print(f"  Evaluation   {evaluation} ({evaluated.tally()}); its answers are in the bundle")
    if made.to_provide:
        print("\n  ".join(["The other side must provide:", *made.to_provide]))


def _evaluation_to_carry(release: Release) -> Evaluated | None:
    """A bundle needs no evaluation, so one that cannot go along is only warned of."""
    from twincast.emit.errors import EmitError
    from twincast.emit.evaluation_file import read_evaluation

    try:
        return read_evaluation(release)
    except EmitError as error:
        print(f"warning: The evaluation is left out of the bundle. {error}", file=sys.stderr)
        return None
