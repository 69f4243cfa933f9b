"""A pattern that stands in a workflow file."""

from ...diagnostics import Severity
from ...source.document import KeyPath
from ..base.context import Context
from ..base.frozen_text import freeze_text
from .problems import pattern_problems


def check_pattern(
    context: Context, pattern: str, ignore_case: bool, at: KeyPath, *, guard: bool
) -> str:
    """Reports what is wrong with a pattern, and returns its flags."""
    flags = "i" if ignore_case else ""
    reported = len(context.diagnostics)
    freeze_text(context, pattern, at)
    if len(context.diagnostics) == reported:
        for problem in pattern_problems(pattern, guard=guard, flags=flags):
            severity: Severity = "warning" if problem.warning else "error"
            context.report(at, "invalid-pattern", problem.message, problem.fix, severity)
    return flags
