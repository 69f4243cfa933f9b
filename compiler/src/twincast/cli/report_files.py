"""The files of `--html` and `--junit`, which must never hold the verdict of an earlier run."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeAlias

from typer.core import TyperCommand

Command: TypeAlias = Literal["verify", "eval"]

_UNFINISHED = (
    "The last `twincast {command}` has not finished. It is still running, was interrupted, or "
    "stopped at an error that it printed."
)

_UNFINISHED_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="twincast {command}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not finished: twincast {command}</title>
<main style="margin: 28px 24px; font: 14px/1.45 system-ui, sans-serif">
<h1>Not finished</h1>
<p>{message}</p>
</main>
</html>
"""

# An error, since CI would show a suite with no tests as green.
_UNFINISHED_SUITE = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="0" errors="1" skipped="0" name="twincast {command}">
  <testsuite tests="1" failures="0" errors="1" skipped="0" name="twincast {command}">
    <testcase classname="twincast" name="{command}"><error message="{message}"/></testcase>
  </testsuite>
</testsuites>
"""

# How each form of a report opens. A page of release 0.1.0 names its writer only in its footer.
_OPENINGS = {
    r'<!doctype html>.{{0,200}}<meta name="generator" content="twincast {command}">': (
        _UNFINISHED_PAGE
    ),
    r"<!doctype html>.*<footer>Written by <code>twincast {command}</code>": _UNFINISHED_PAGE,
    r'<\?xml [^>]*>\s*<testsuites [^>]*name="twincast {command}"': _UNFINISHED_SUITE,
}
_LONGEST_READ = 64 * 2**20


class ReportingCommand(TyperCommand):
    """A command that withdraws its earlier reports even if its command line is wrong."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            # `--help` ends the parsing too, with exit code 0.
            if getattr(error, "exit_code", 1):
                with suppress(OSError):
                    withdraw_reports("eval" if self.name == "eval" else "verify", _named(given))
            raise


def withdraw_reports(command: Command, paths: Iterable[Path | None]) -> None:
    """Makes each earlier report of this command say that there is no verdict yet.

    That is done first, and not on failure, so that it holds even if the process is killed.
    """
    for path in filter(None, paths):
        if form := _unfinished_form(command, path):
            message = _UNFINISHED.format(command=command)
            path.write_text(form.format(command=command, message=message), encoding="utf-8")


def check_reports(command: Command, html: Path | None, junit: Path | None) -> None:
    """Finds a report that cannot be written, or not without loss, before any work is done."""
    from twincast_runtime.host import UsageError

    if html and junit and html.resolve() == junit.resolve():
        raise UsageError("--html and --junit need a file each.")
    for path in filter(None, (html, junit)):
        if _is_stream(path):
            continue
        is_there = path.exists()
        # Released versions of `verify` replace any file, and scripts may count on that.
        if command == "eval" and is_there and not _is_markup_or_empty(path):
            raise UsageError(f"{path} is not a report, and would be lost. Name another file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
        if not is_there:
            path.resolve().unlink()


def _unfinished_form(command: Command, path: Path) -> str | None:
    """What takes the file's place, if it is a report of this command."""
    if not path.is_file() or _is_stream(path):
        return None
    with path.open(encoding="utf-8", errors="replace") as file:
        text = file.read(_LONGEST_READ).lstrip()
    for opening, form in _OPENINGS.items():
        if re.match(opening.format(command=command), text, re.DOTALL):
            return form
    return None


def _is_markup_or_empty(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1) in (b"", b"<")


def _is_stream(path: Path) -> bool:
    """A pipe or a device. /dev/stdout counts as one even where it leads to a log file."""
    is_special = path.exists() and not path.is_file()
    return is_special or path.parent in (Path("/dev"), Path("/dev/fd"))


def _named(arguments: list[str]) -> list[Path]:
    """The reports on a command line that could not be parsed."""
    paths = []
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        option, equals, value = argument.partition("=")
        if option in ("--html", "--junit"):
            paths.append(Path(value if equals else following))
    return paths
