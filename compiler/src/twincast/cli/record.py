"""`twincast record`."""

import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from twincast.cli.parameters import Artifacts, Caller, Input, ResultAsJson, Tools, Workflow
from twincast.cli.reporting import CHECK_FAILED, load


def record(
    workflow: Workflow,
    text: Input = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The new scenario. Default: named after the input, in scenarios/.",
        ),
    ] = None,
    earlier: Annotated[
        list[str] | None,
        typer.Option(
            metavar="INPUT",
            help="A turn to run first, in the same new session. It may be repeated.",
        ),
    ] = None,
    file: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Give the last turn a file. It may be repeated."),
    ] = None,
    tools: Tools = None,
    artifacts: Artifacts = None,
    caller: Caller = None,
    case: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Run nothing, and save this case of the last evaluation."),
    ] = None,
    dist: Annotated[
        Path | None,
        typer.Option(
            "--dist",
            metavar="DIST",
            help="Where that evaluation was made. Default: dist/ beside the workflow.",
        ),
    ] = None,
    as_json: ResultAsJson = False,
) -> None:
    """Run a workflow once against its real model and tools, and save the run as a scenario."""
    from twincast.verify.record.destination import check_destination
    from twincast.verify.record.keep import keep
    from twincast.verify.record.live import run_live
    from twincast_runtime.host import UsageError
    from twincast_runtime.host.command import Invocation

    if out:
        check_destination(out)
    if case is not None or dist:
        if case is None or text or earlier or file or tools or artifacts or caller or as_json:
            raise UsageError(
                "--case saves a run that was made already. Only --dist and --out go with it."
            )
        _record_case(workflow, case, dist, out)
    frozen = load(workflow)
    given = {
        "--caller": caller or None,
        "--tools": tools,
        "--artifacts": artifacts,
        "--json": "" if as_json else None,
    }
    options = {name: value for name, value in given.items() if value is not None}
    code, run = run_live(frozen, Invocation("run", text, options, file or ()), earlier or ())
    kept = keep(frozen, run, out)
    print(*kept.messages, sep="\n", file=sys.stderr)
    raise typer.Exit(code if kept.is_scenario else CHECK_FAILED)


def _record_case(workflow: Path, case: str, dist: Path | None, out: Path | None) -> NoReturn:
    from dataclasses import replace

    from twincast.emit.reading import read_dist
    from twincast.emit.release import is_dist
    from twincast.evaluate.scenario import save_case

    if is_dist(workflow):
        frozen = replace(read_dist(workflow).frozen, folder=workflow.absolute().parent)
        dist = dist or workflow
    else:
        frozen = load(workflow)
    kept = save_case(frozen, dist or frozen.folder / "dist", case, out)
    print(*kept.messages, sep="\n", file=sys.stderr)
    raise typer.Exit(0 if kept.is_scenario else CHECK_FAILED)
