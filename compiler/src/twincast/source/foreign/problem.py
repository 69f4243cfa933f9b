"""Why a file cannot be read."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Problem(Exception):
    """Raised for a file that cannot be read, and a warning for one that is read in part."""

    code: str
    cause: str
    fix: str
    line: int = 1


def unreadable(error: OSError) -> Problem:
    cause = f"The file cannot be read: {error.strerror}."
    fix = "Check its permissions, and close any program that has it open."
    return Problem("unreadable-file", cause, fix)
