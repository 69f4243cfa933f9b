"""How the commands report: JSON on standard output, or diagnostics and errors on standard error."""

from __future__ import annotations

import functools
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import typer

if TYPE_CHECKING:
    from twincast.diagnostics import Diagnostic
    from twincast.emit.rebuild import Rebuilt
    from twincast.snapshot import Frozen

CHECK_FAILED = 1
BAD_USAGE = 2


def load(workflow: Path) -> Frozen:
    """The workflow's snapshot, once its warnings have been shown."""
    from twincast.snapshot import load_snapshot

    frozen = load_snapshot(workflow)
    print_diagnostics(frozen.warnings)
    return frozen


def read_any(path: Path, as_json: bool, *, warn: bool = True) -> Rebuilt:
    from twincast.release.received import read_received
    from twincast.verify.report.verification import NotVerifiedError

    try:
        rebuilt = read_received(path)
    except NotVerifiedError as error:
        fail(str(error), as_json)
    print_diagnostics(rebuilt.frozen.warnings if warn else [])
    return rebuilt


def require_unaltered(dist: Path, as_json: bool) -> None:
    """Keeps a key from vouching for code that the snapshot does not show."""
    from twincast.emit.rebuild import read_rebuilt

    rebuilt = read_rebuilt(dist)
    if rebuilt.altered:
        fail(rebuilt.altered, as_json)
    print_rebuilt(rebuilt)


def print_rebuilt(rebuilt: Rebuilt) -> None:
    for label, note in (("error", rebuilt.altered), ("warning", rebuilt.unchecked)):
        if note:
            print(f"{label}: {note}", file=sys.stderr)


def fail(message: str, as_json: bool) -> NoReturn:
    """Ends a command whose check did not pass."""
    _print_error(message, as_json)
    raise typer.Exit(CHECK_FAILED)


def print_json(report: object) -> None:
    print(json.dumps(report, ensure_ascii=False, indent=2))


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        print(diagnostic, file=sys.stderr)


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Turns what a user can correct into a message and exit code 2."""

    @functools.wraps(command)
    def reported(**parameters: Any) -> None:
        try:
            command(**parameters)
        except (typer.Exit, BrokenPipeError):
            raise
        except Exception as error:
            if not _report(error, parameters.get("as_json", False)):
                raise
            raise typer.Exit(BAD_USAGE) from None

    return reported


def _report(error: Exception, as_json: bool) -> bool:
    """Prints an error that a user can correct. False for a bug, whose traceback must stay."""
    from twincast.diagnostics import WorkflowError
    from twincast.emit.errors import EmitError
    from twincast_runtime.host import UsageError

    if isinstance(error, WorkflowError):
        if as_json:
            print_json({"ok": False, "diagnostics": [item.to_json() for item in error.diagnostics]})
        else:
            print_diagnostics(error.diagnostics)
        return True
    if not isinstance(error, EmitError | UsageError | OSError):
        return False
    message = str(error)
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}."
    _print_error(message, as_json)
    return True


def _print_error(message: str, as_json: bool) -> None:
    if as_json:
        print_json({"ok": False, "error": message})
    else:
        print(f"error: {message}", file=sys.stderr)
