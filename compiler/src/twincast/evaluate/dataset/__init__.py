"""Reads a data set, and checks each case against the workflow before any model is called."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from twincast_runtime.spec import Spec

from ...diagnostics import Warn, WorkflowError
from ...snapshot import Frozen
from ...source.foreign.problem import Problem
from ..case import Case
from .cases import CaseReader
from .findings import Findings
from .formats import entries_in
from .versions import Versions


def read_cases(path: Path, new: Frozen, old: Spec | None, warn: Warn) -> Iterator[Case]:
    """Yields the good cases in order, and then raises WorkflowError with the mistakes of all."""
    versions, findings = Versions(new.spec, old), Findings(path)
    reader = CaseReader(path, new, versions, findings)
    try:
        for entry in entries_in(path, versions, findings):
            if case := reader.read(entry):
                yield case
    except Problem as problem:
        findings.report(problem.line, problem.code, problem.cause, problem.fix)
    except WorkflowError as error:
        findings.add(each for each in error.diagnostics if each.code != "empty-file")
    if not reader.count and not findings.shown("error"):
        findings.report(1, "empty-file", "The data set has no cases.", "Add one with an `input`.")
    if warnings := findings.shown("warning"):
        warn(warnings)
    if errors := findings.shown("error"):
        raise WorkflowError(errors)
