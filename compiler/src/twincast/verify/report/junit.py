"""The findings as JUnit XML, which CI servers show as tests."""

from __future__ import annotations

from collections.abc import Iterator
from io import StringIO

from ..run.observation import Verdict
from . import describe
from .findings import Findings
from .suite import Ending, SuiteEntry, side_paragraphs, write_suite


def junit_xml(findings: Findings) -> str:
    release, file = findings.release, StringIO()
    facts: dict[str, object] = {"spec_digest": release.spec_digest, "seed": findings.settings.seed}
    facts.update(findings.interpreters.items())
    name = f"{release.name} {release.version}"
    write_suite(file, lambda: _entries(findings), command="twincast verify", name=name, facts=facts)
    return file.getvalue()


def _entries(findings: Findings) -> Iterator[SuiteEntry]:
    """One test for each scenario. An error is a test too, or CI would show an empty, green run.

    So is each refusal, which is skipped unless it fails, since JUnit has no warnings.
    """
    package = findings.release.name
    if findings.error:
        yield SuiteEntry(package, "packages", "error", [findings.error])
    for origin, verdicts in (("written", findings.written), ("generated", findings.generated)):
        for verdict in verdicts:
            entry = SuiteEntry(f"{package}.{origin}", verdict.name)
            if not verdict.passed:
                entry = entry._replace(ending="failure", paragraphs=list(_paragraphs(verdict)))
            yield entry
    ending: Ending = "failure" if findings.settings.strict else "skipped"
    for each in findings.refused:
        name = f"{each.refusal.rule.name}: {describe.refusal_place(each)}"
        yield SuiteEntry(f"{package}.refusals", name, ending, describe.refusal_lines(each))


def _paragraphs(verdict: Verdict) -> Iterator[str]:
    yield from describe.causes(verdict)
    for problem in describe.merged_problems(verdict):
        yield f"{problem.route}: {problem.message}"
        if problem.stderr:
            yield problem.stderr
        if problem.sides:
            yield from side_paragraphs(describe.side_headings(problem), problem.sides)
    if shapes := describe.wire_shapes(verdict):
        yield shapes
