"""`twincast eval`."""

import math
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from twincast.cli.parameters import AsJson, Junit, Out, Tools
from twincast.cli.report_files import check_reports, withdraw_reports
from twincast.cli.reporting import print_diagnostics

_INTERRUPTED = 130


def _number(value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise typer.BadParameter("It must be a number.")
    return value


def _rate(text: str) -> float:
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        rate = math.nan
    if not 0 <= rate <= 1:
        raise typer.BadParameter("Write a rate from 0 to 1, such as 0.9, or 90%.")
    return rate


def eval_(
    target: Annotated[
        Path,
        typer.Argument(
            metavar="WORKFLOW | DIST",
            help="A workflow to build first, or a built folder to evaluate as it is.",
        ),
    ],
    dataset: Annotated[
        Path, typer.Argument(metavar="DATASET", help="The cases, as JSON Lines, YAML, CSV or XLSX.")
    ],
    against: Annotated[
        Path | None,
        typer.Option(
            metavar="OLD", help="Compare with a workflow, a build or a saved evaluation.json."
        ),
    ] = None,
    judge: Annotated[
        Path | None,
        typer.Option(
            metavar="WORKFLOW",
            help="Grade by this workflow's judge. Default: that of OLD, or else the new one's.",
        ),
    ] = None,
    repeats: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="How often to run each case.")
    ] = 1,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=256, help="How many runs to make at once.")
    ] = 4,
    min_pass: Annotated[
        float | None,
        typer.Option(metavar="RATE", parser=_rate, help="Fail below this pass rate, such as 0.9."),
    ] = None,
    max_cost: Annotated[
        float | None,
        typer.Option(
            metavar="AMOUNT",
            min=0,
            callback=_number,
            help="Begin no more runs once this is spent, by the models' `price`.",
        ),
    ] = None,
    allow_writes: Annotated[
        bool, typer.Option("--allow-writes", help="Send the writes that a case does not script.")
    ] = False,
    tools: Tools = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Discard the runs of an unfinished evaluation.")
    ] = False,
    out: Out = None,
    html: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", dir_okay=False, help="Also write a page with the answers side by side."
        ),
    ] = None,
    junit: Junit = None,
    as_json: AsJson = False,
) -> None:
    """Run a data set on both installed packages against the real model, and grade the answers."""
    withdraw_reports("eval", (html, junit))

    from twincast.evaluate.procedure import evaluate
    from twincast.evaluate.report.junit import write_junit
    from twincast.evaluate.report.page import write_page
    from twincast.evaluate.report.terminal import print_evaluation
    from twincast.evaluate.saved import write_json
    from twincast.evaluate.settings import Settings

    settings = Settings(
        target=target,
        dataset=dataset,
        against=against,
        judge=judge,
        out=out,
        repeats=repeats,
        jobs=jobs,
        min_pass=min_pass,
        max_cost=max_cost,
        allow_writes=allow_writes,
        tools=tools,
        fresh=fresh,
    )
    reports = [(path, write) for path, write in ((junit, write_junit), (html, write_page)) if path]
    check_reports("eval", html, junit)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with evaluate(settings, print_diagnostics) as (evaluation, code):
            for path, write in reports:
                with path.open("w", encoding="utf-8") as file:
                    write(evaluation, file)
            if as_json:
                write_json(evaluation, sys.stdout)
            else:
                print_evaluation(evaluation)
    except KeyboardInterrupt:
        print("Interrupted. What is done is kept: run the command again to go on.", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    raise typer.Exit(code)
