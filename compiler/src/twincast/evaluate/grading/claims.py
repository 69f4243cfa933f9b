"""The checks that need no judge: how the run ended, `expected` and `expect`."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from twincast_runtime.host import parse_written
from twincast_runtime.values.json import equal
from twincast_runtime.values.template import ABSENT
from twincast_runtime.values.text import trim
from twincast_runtime.values.work import finish

from ...verify.mock.playback import Approval, Received
from ...verify.run.expect import Finding, check_expectations, last_verdicts, sides_of
from ...verify.run.observation import Observation, Sides
from ...verify.scenario import Expectation
from ..case import Case
from ..records import Check, Run


def has_answer(run: Run) -> bool:
    return bool(run["result"]["stop_reason"] == "completed")


def check_ending(case: Case, run: Run) -> list[Check]:
    """That the run completed, unless its case says how else it ends."""
    expect, result = case.expect, run["result"]
    is_waiting = result["stop_reason"] == "approval_required" and expect.approvals is not None
    if expect.stop_reason or expect.error or is_waiting:
        return []
    if has_answer(run):
        return [as_check(Finding("completed"))]
    message = f"The run ended with {result['stop_reason']}. {result['error']['message']}"
    sides = Sides("completed", result["stop_reason"])
    return [as_check(Finding("completed", message, sides=sides))]


def check_expected(case: Case, run: Run) -> Check:
    output = run["result"]["final_output"]
    if not has_answer(run):
        return no_answer("expected", run)
    if _is_right(case.expected, output):
        return as_check(Finding("expected"))
    message = "The output is not the expected one."
    return as_check(Finding("expected", message, sides=sides_of(case.expected, output)))


def check_expect(case: Case, run: Run) -> Iterator[Check]:
    """All of `expect` but `criteria`, whose verdicts may be still to come."""
    requests = {
        step: [Received(each["method"], each["target"], each["headers"], {}, each["body"].encode())]
        for step, each in run["requests"].items()
    }
    # A run does not keep the answers, and no claim is about them.
    approvals = [Approval(call, granted=True) for call in run["approvals"]]
    observation = Observation(run["engine"], run["result"], requests, approvals)
    expect = case.expect.model_copy(update={"criteria": {}})
    return map(as_check, check_expectations(expect, observation, {}))


def check_verdicts(
    case: Case, run: Run, fresh: Mapping[str, bool] | None, unscored: Collection[str]
) -> Iterator[Check]:
    """`expect.criteria`, but for the `unscored`. `fresh` replaces the top workflow's verdicts."""
    verdicts = last_verdicts(run["result"]["criteria_applied"])
    if fresh is not None:
        verdicts = {name: verdicts[name] for name in verdicts if "/" in name} | dict(fresh)
    applied = [{"name": name, "attempt": 1, "passed": verdicts[name]} for name in verdicts]
    wanted = {name: each for name, each in case.expect.criteria.items() if name not in unscored}
    observation = Observation(run["engine"], {"criteria_applied": applied})
    return map(as_check, check_expectations(Expectation(criteria=wanted), observation, {}))


def no_answer(name: str, run: Run) -> Check:
    message = f"The run ended with {run['result']['stop_reason']}, so it has no answer to check."
    return as_check(Finding(name, message))


def as_check(finding: Finding) -> Check:
    check = Check(name=finding.subject, passed=not finding.problem, message=finding.problem or "")
    if finding.sides:
        check["expected"], check["actual"] = finding.sides
    return check


def _is_right(expected: Any, output: Any) -> bool:
    if not isinstance(output, str):
        return equal(expected, output)
    if isinstance(expected, str):
        return _plain(expected) == _plain(output)
    written = finish(parse_written(output))
    return written is not ABSENT and equal(expected, written)


def _plain(text: str) -> str:
    """Without the differences that come from an editor or a keyboard."""
    return unicodedata.normalize("NFC", trim(text.replace("\r\n", "\n").replace("\r", "\n")))
