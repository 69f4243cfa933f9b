"""`twincast verify`."""

from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.parameters import AsJson, Junit, Out
from twincast.cli.report_files import check_reports, withdraw_reports
from twincast.cli.reporting import CHECK_FAILED, load, print_diagnostics, print_json


def verify(
    target: Annotated[
        Path,
        typer.Argument(
            metavar="WORKFLOW | DIST",
            help="A workflow to build first, or a built folder to check as it is.",
        ),
    ],
    out: Out = None,
    scenarios: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A scenario file or a folder of them. Default: scenarios/ beside the workflow "
            "or beside DIST.",
        ),
    ] = None,
    explore: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=100_000,
            help="How many scenarios to generate. Default: as many as coverage takes.",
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
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help="Fail, and not just warn, if a model's real API would refuse a request.",
        ),
    ] = False,
    python: Annotated[
        str | None,
        typer.Option(metavar="PROGRAM", help="The Python for the wheel. Default: twincast's own."),
    ] = None,
    node: Annotated[
        str | None,
        typer.Option(metavar="PROGRAM", help="The Node for the tarball. Default: the one on PATH."),
    ] = None,
    junit: Junit = None,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Also write a page with the diagram, the coverage and both timelines.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Install both packages into empty environments and compare their runs."""
    withdraw_reports("verify", (html, junit))
    check_reports("verify", html, junit)

    from rich.console import Console

    from twincast.emit.release import is_dist
    from twincast.release.received import is_bundle
    from twincast.verify.procedure import verify_dist, verify_workflow
    from twincast.verify.report.findings import VerifySettings
    from twincast.verify.report.junit import junit_xml
    from twincast.verify.report.page import html_page
    from twincast.verify.report.terminal import print_findings
    from twincast.verify.report.verification import write_verification
    from twincast_runtime.host import UsageError

    settings = VerifySettings(scenarios, explore, seed, jitter, python, node, strict)
    frozen = None if is_dist(target) else load(target)
    if frozen is None and out:
        raise UsageError(f"{target} is built already, and is checked where it is. Remove --out.")
    reports = [(path, form) for path, form in ((junit, junit_xml), (html, html_page)) if path]

    with Console(stderr=True).status("Reading the scenarios") as status:
        if frozen is None:
            found = verify_dist(target, settings, status.update, print_diagnostics)
        else:
            dist = out or frozen.folder / "dist"
            found = verify_workflow(frozen, dist, settings, status.update, print_diagnostics)

    if not as_json:
        print_findings(found)
    # A bundle's checksums cover its sender's record, and would take ours for tampering.
    store = not is_bundle(found.release.folder.resolve().parent)
    record = write_verification(
        found.release, found.files, ok=found.ok, findings=found.to_json(), store=store
    )
    try:
        for path, form in reports:
            path.write_text(form(found), encoding="utf-8")
    except BaseException:
        withdraw_reports("verify", (html, junit))
        raise
    if as_json:
        print_json(record)
    if not found.ok:
        raise typer.Exit(CHECK_FAILED)
