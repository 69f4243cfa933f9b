"""Sorts one case's result, and puts it into words, for every form of the report."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from ...verify.run.expect import ABOUT_A_PHRASE
from ...verify.run.observation import PhraseSides, Sides
from ..records import CaseResult, Check, GradedRun, Outage

Kind: TypeAlias = Literal[
    "regressed", "differs", "failed", "blocked", "outage", "improved", "passed", "not_run"
]

HEADINGS: dict[Kind, str] = {
    "regressed": "Regressed",
    "differs": "Twins differ",
    "failed": "Failed",
    "blocked": "Blocked",
    "outage": "Outage",
    "improved": "Improved",
    "passed": "Passed",
    "not_run": "Not run",
}
"""In the order in which a report lists them."""

PACKAGES = {"python": "wheel", "node": "tarball"}
_SERVICES = {"model": "the model", "judge": "the judge", "tool": "a tool"}


class TwinDifference(NamedTuple):
    """A run's difference from its replay, in the parts that `verify` shows."""

    message: str
    headings: tuple[str, str]
    sides: Sides


def kinds(case: CaseResult) -> list[Kind]:
    """All that holds for the case. It is listed under the first, and a filter finds it by any."""
    outcomes = {run["grade"]["outcome"] for run in case["runs"]}
    holds: dict[Kind, bool] = {
        "regressed": case.get("change") == "regressed",
        "improved": case.get("change") == "improved",
        "failed": "failed" in outcomes,
        "differs": any(run["difference"] for run in all_runs(case)),
        "blocked": "blocked" in outcomes,
        "outage": "outage" in outcomes,
        "passed": "passed" in outcomes and "failed" not in outcomes,
        "not_run": not outcomes,
    }
    return [kind for kind, is_so in holds.items() if is_so]


def all_runs(case: CaseResult) -> list[GradedRun]:
    return [*case["runs"], *case.get("old_runs", ())]


def telling_run(runs: Sequence[GradedRun]) -> GradedRun | None:
    """Of the repeats, the first that went worst."""
    order = ("failed", "blocked", "outage", "passed")
    return min(runs, key=lambda run: order.index(run["grade"]["outcome"]), default=None)


def failed_checks(run: GradedRun) -> list[Check]:
    """Checks that failed because of an outage say nothing about the version."""
    if run["grade"]["outcome"] != "failed":
        return []
    return [check for check in run["grade"]["checks"] if not check["passed"]]


def check_sides(check: Check) -> Sides | None:
    """What a failed check compared. The message of `completed` says it all."""
    has_sides = "expected" in check and "actual" in check
    if check["passed"] or not has_sides or check["name"] == "completed":
        return None
    kind = PhraseSides if check["message"].endswith(ABOUT_A_PHRASE) else Sides
    return kind(check["expected"], check["actual"])


def outage_of(run: GradedRun) -> Outage | None:
    """An outage that the run got over is none."""
    if run["grade"]["outcome"] != "outage":
        return None
    return run["grade"]["outage"] or run["outage"]


def outage_line(outage: Outage) -> str:
    return f"Outage of {_SERVICES[outage['service']]}: {outage['message']}"


def blocked_line(tool: str | None) -> str:
    return (
        f"The call of `{tool}` was withheld. Script its reply under the case's `tools`, or let it "
        "through: with --allow-writes if it writes, and with --tools if it is a host function."
    )


def check_line(check: Check) -> str:
    score = f" (score {check['score']:.2g})" if "score" in check else ""
    return f"{check['name']}{score}: {check['message']}".removesuffix(": ")


def obstacle(run: GradedRun) -> str | None:
    """Why the run counts for neither side, if it does not."""
    if run["grade"]["outcome"] == "blocked":
        return blocked_line(run["blocked"])
    outage = outage_of(run)
    return outage_line(outage) if outage else None


def gist(case: CaseResult) -> str:
    """What went wrong first, in one line. For a case that improved, that is what used to."""
    if case.get("change") == "improved":
        return f"Before: {_first_cause(case['old_runs'])}"
    return _first_cause(case["runs"])


def _first_cause(runs: Sequence[GradedRun]) -> str:
    run = telling_run(runs)
    if run is None:
        return ""
    checks = failed_checks(run)
    if not checks:
        return one_line(obstacle(run) or "", 200)
    line = one_line(check_line(checks[0]), 200)
    if sides := check_sides(checks[0]):
        line += f" Expected: {one_line(sides.expected, 50)} | Actual: {one_line(sides.actual, 50)}"
    if len(checks) > 1:
        line += f" (and {len(checks) - 1} more)"
    if failed := next((call for call in run["calls"] if call["status"] != "ok"), None):
        line += f" [{one_line(failed['name'], 50)}: {failed['status']}]"
    return line


def passes(runs: Sequence[GradedRun]) -> str:
    outcomes = [run["grade"]["outcome"] for run in runs]
    passed = outcomes.count("passed")
    return f"{passed} of {passed + outcomes.count('failed')}"


def twin_difference(run: GradedRun) -> TwinDifference | None:
    difference = run["difference"]
    if difference is None:
        return None
    live = PACKAGES[run["engine"]]
    other = next(package for package in PACKAGES.values() if package != live)
    sides = Sides(difference["live"], difference["replayed"])
    return TwinDifference(difference["message"], (f"{live}, live", f"{other}, replayed"), sides)


def twin_differences(case: CaseResult) -> Iterator[TwinDifference]:
    yield from filter(None, map(twin_difference, case["runs"]))
    for found in filter(None, map(twin_difference, case.get("old_runs", ()))):
        yield found._replace(message=f"In the old version: {found.message}")


def record_command(workflow: str, case_id: str) -> str:
    return f"twincast record {_shell_word(workflow)} --case {_shell_word(case_id)}"


def _shell_word(text: str) -> str:
    """A report escapes what is not printable, so such a word needs quotes that read escapes."""
    if text.isprintable():
        return shlex.quote(text)
    content = text.encode(errors="surrogatepass")
    escaped = (chr(byte) if bytes([byte]).isalnum() else f"\\x{byte:02x}" for byte in content)
    return f"$'{''.join(escaped)}'"


def one_line(text: str, limit: int) -> str:
    line = " ".join(filter(None, map(str.strip, text.split("\n"))))
    return line if len(line) <= limit else f"{line[:limit]} ..."


def clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]} ... (evaluation.json has all {len(text):,} characters)"
