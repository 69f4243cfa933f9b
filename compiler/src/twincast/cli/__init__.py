"""The `twincast` command.

Each command has a module, which imports the compiler inside its function so that start-up is quick.
"""

import gc
import io
import sys
from typing import Annotated

import typer

from twincast.cli import (
    build,
    bundle,
    check,
    diff,
    eval_,
    import_,
    init,
    inspect,
    lock,
    publish,
    record,
    run,
    sign,
    verify,
)
from twincast.cli.report_files import ReportingCommand
from twincast.cli.reporting import reporting_errors

app = typer.Typer(
    help="Compile one agent workflow into a wheel and an npm tarball that make the same decisions.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    init.init,
    check.check,
    lock.lock,
    inspect.inspect,
    run.run,
    build.build,
    verify.verify,
    record.record,
    eval_.eval_,
    diff.diff,
    sign.sign,
    publish.publish,
    bundle.bundle,
    import_.import_,
):
    kind = ReportingCommand if command in (verify.verify, eval_.eval_) else None
    app.command(command.__name__.rstrip("_"), cls=kind)(reporting_errors(command))


def _print_version(asked: bool) -> None:
    if asked:
        from twincast_runtime.host import VERSION

        print(f"twincast {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    # Searching the imported modules for garbage, on the way and at the exit, would take a quarter
    # of a short command's time.
    gc.set_threshold(100_000, 5, 5)
    try:
        app(prog_name="twincast", windows_expand_args=False)
    finally:
        gc.freeze()
