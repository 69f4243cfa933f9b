"""`twincast verify`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.parameters import AsJson, Out, Workflow
from twincast.cli.reporting import load, print_json

_CHECK_FAILED = 1

# Output that goes to a file or a log has no width of its own, and 80 columns would wrap each row.
_WIDTH_WITHOUT_TERMINAL = 140


def verify(
    workflow: Workflow,
    out: Out = None,
    scenarios: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A scenario file or a folder of them. Default: scenarios/ beside the workflow.",
        ),
    ] = None,
    jitter: Annotated[
        int,
        typer.Option(
            metavar="MS",
            min=0,
            max=60_000,
            help="Delay each reply to a package at random, by up to this many milliseconds.",
        ),
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of all that is random.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Build both packages, install them into empty environments and compare their runs."""
    import tempfile

    from rich.console import Console

    from twincast.emit.build import build
    from twincast.verify.install import InstallError, install
    from twincast.verify.lane import Jitter
    from twincast.verify.load import load_scenarios
    from twincast.verify.report import print_report, report_json
    from twincast.verify.runner import verify_installed
    from twincast.verify.verification import read_built_files, write_verification

    frozen = load(workflow)
    loaded = load_scenarios(frozen.spec, scenarios or frozen.folder / "scenarios")
    release = build(frozen, out or frozen.folder / "dist")
    built = read_built_files(release)
    files = [release.wheel, release.tarball, *release.engine_files]
    with (
        tempfile.TemporaryDirectory(prefix="twincast-", ignore_cleanup_errors=True) as folder,
        Console(stderr=True).status("Installing both packages") as status,
    ):
        try:
            installed = install(frozen.spec["package"], files, Path(folder))
        except InstallError as error:
            status.stop()
            write_verification(release, built, ok=False, findings={"error": str(error)})
            if as_json:
                print_json({"ok": False, "error": str(error)})
            else:
                print(f"error: {error}", file=sys.stderr)
            raise typer.Exit(_CHECK_FAILED) from None
        status.update("Running the scenarios")
        delays = Jitter(jitter / 1000, seed) if jitter else None
        verdicts = verify_installed(frozen, installed, loaded, jitter=delays)

    report = report_json(frozen, verdicts)
    findings = {"seed": seed, "scenarios": report["scenarios"]}
    record = write_verification(release, built, ok=report["ok"], findings=findings)
    if as_json:
        print_json(record)
    else:
        print(f"{release.wheel}\n{release.tarball}\n")
        width = None if sys.stdout.isatty() else _WIDTH_WITHOUT_TERMINAL
        print_report(Console(width=width), verdicts)
    if not all(verdict.passed for verdict in verdicts):
        raise typer.Exit(_CHECK_FAILED)
