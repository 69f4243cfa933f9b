"""The findings for a person at a terminal, or for a log."""

from __future__ import annotations

import sys

from rich.console import Console
from rich.text import Text

from twincast_runtime.spec import host_functions

from ...phrases import counted, visible
from .console import open_console
from .describe import refusal_lines
from .findings import Findings
from .table import print_coverage, print_report


def print_findings(findings: Findings) -> None:
    if findings.unchecked:
        print(f"warning: {findings.unchecked}", file=sys.stderr)
    if findings.coverage is None:
        print(f"error: {findings.error}", file=sys.stderr)
        return
    release, versions = findings.release, findings.interpreters
    print(f"{release.wheel} on Python {versions['python']}")
    print(f"{release.tarball} on Node {versions['node']}\n")
    console = open_console()
    print_report(console, findings.written, findings.generated)
    console.print()
    print_coverage(console, findings.coverage)
    _print_refusals(console, findings)
    console.print(Text(f"\n{conclusion(findings)}", "green" if findings.ok else "bold red"))
    if findings.saved:
        options = f"--scenarios and --seed {findings.settings.seed}"
        print(f"A generated one is saved as {findings.saved}. Run it again with {options}.")


def conclusion(findings: Findings) -> str:
    outcome = _outcome(findings)
    if not findings.refused:
        return outcome
    reasons = counted(len(findings.refused), "reason")
    refused = f"{outcome} A model's real API would refuse requests, for {reasons}"
    return f"{refused}, which fails --strict." if findings.settings.strict else f"{refused}."


def _print_refusals(console: Console, findings: Findings) -> None:
    label, style = ("error", "bold red") if findings.settings.strict else ("warning", "yellow")
    for refused in findings.refused:
        heading = Text(f"\n{label}: {refused.refusal.rule.name}: ", style)
        lines = "\n  ".join(map(visible, refusal_lines(refused)))
        console.print(Text.assemble(heading, lines), soft_wrap=True)


def _outcome(findings: Findings) -> str:
    total = counted(len(findings.verdicts), "scenario")
    if findings.error:
        return "No scenario could be run."
    if findings.failed:
        return f"{len(findings.failed)} of {total} failed."
    routes = "from source, by both commands and on both MCP servers"
    passed = f"{total} passed, with equal runs {routes}."
    if kept := sum(scenario.needs_the_api() for scenario in findings.scenarios.values()):
        passed += f" The {kept} with `history` or `state` ran through both APIs instead."
    if findings.frozen and host_functions(findings.frozen.spec):
        passed += " Host functions were scripted, so the application's own were not run."
    if any(verdict.reference.stop_reason == "completed" for verdict in findings.verdicts):
        return passed
    return f"{passed} But no run completed, so write or record a scenario that does."
