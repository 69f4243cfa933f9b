"""The `twincast-gateway` command. A command imports what it needs, so that help is quick."""

import io
import sys
from typing import Annotated

import typer

from twincast.cli.reporting import reporting_errors
from twincast_runtime.host import VERSION

from . import processes, releases, runs, tokens

app = typer.Typer(
    help="Host released workflows over MCP, with versions, access and run records.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
token = typer.Typer(help="Create, list and revoke callers' tokens.", no_args_is_help=True)

for command in (
    processes.serve,
    processes.worker,
    releases.deploy,
    releases.rollback,
    releases.retire,
    releases.workflows,
    releases.history,
    runs.runs,
):
    app.command()(reporting_errors(command))
for action in (tokens.create, tokens.list_, tokens.revoke):
    token.command(action.__name__.rstrip("_"))(reporting_errors(action))
app.add_typer(token, name="token")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"twincast-gateway {VERSION}")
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
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app(prog_name="twincast-gateway", windows_expand_args=False)
