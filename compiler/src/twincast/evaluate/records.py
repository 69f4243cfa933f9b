"""The parts of evaluation.json. All that is kept, shown or compared has one of these shapes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, NotRequired, TypeAlias

from typing_extensions import TypedDict

from twincast_runtime.host import ToolStatus

from ..verify.run.environments.install import Engine

Outcome: TypeAlias = Literal["passed", "failed", "outage", "blocked"]
"""Only the first two say anything about a version. `blocked` is a run that was about to write."""

Service: TypeAlias = Literal["model", "judge", "tool"]


class Spending(TypedDict):
    """`cost` is None if a model that was asked has no price."""

    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None


def no_spending() -> Spending:
    return Spending(model_calls=0, input_tokens=0, output_tokens=0, cost=0)


def added(*parts: Spending) -> Spending:
    costs = [part["cost"] for part in parts if part["cost"] is not None]
    return Spending(
        model_calls=sum(part["model_calls"] for part in parts),
        input_tokens=sum(part["input_tokens"] for part in parts),
        output_tokens=sum(part["output_tokens"] for part in parts),
        cost=round(sum(costs), 12) if len(costs) == len(parts) else None,
    )


class Call(TypedDict):
    """One tool call. Inside a sub-workflow, its name is like `refund_check/get_order`.

    A call that succeeded has its `value`, and also `shown` if the model saw something else.
    """

    name: str
    args: Any
    status: ToolStatus
    value: NotRequired[Any]
    shown: NotRequired[Any]


class Request(TypedDict):
    """A request as the journal has it, with `${NAME}` for each variable. `body` is text."""

    method: str
    target: str
    headers: dict[str, str]
    body: str


class Difference(TypedDict):
    """How the replay on the other package first differs, with both sides as text."""

    message: str
    step: str | None
    live: str
    replayed: str


class Outage(TypedDict):
    """A service that gave no usable answer, for a reason that does not lie in the workflow."""

    service: Service
    message: str


class Run(TypedDict):
    """One live run on the package of `engine`.

    `seconds` is None if it was interrupted on the way. `result` is the engine's. `approvals` has
    each call that a person was asked about, as `{tool: args}`. `requests` has only the steps that
    the case expects something of. `blocked` names the tool whose write was not sent.
    """

    engine: Engine
    seconds: float | None
    spent: Spending
    result: dict[str, Any]
    calls: list[Call]
    approvals: list[dict[str, Any]]
    requests: dict[str, Request]
    difference: Difference | None
    outage: Outage | None
    blocked: str | None


class Check(TypedDict):
    """One thing that was asked of a run. If it failed, `message` says how."""

    name: str
    passed: bool
    message: str
    score: NotRequired[float]
    expected: NotRequired[str]
    actual: NotRequired[str]


class Grade(TypedDict):
    """`basis` is a digest of the judge and the checks, and `spent` is what the grading took."""

    basis: str
    outcome: Outcome
    checks: list[Check]
    outage: Outage | None
    spent: Spending


class GradedRun(Run):
    """If it is `scrubbed`, it lost a credential after it was graded, and cannot be graded again."""

    grade: Grade
    scrubbed: NotRequired[bool]


def has_verdict(run: GradedRun) -> bool:
    return run["grade"]["outcome"] in ("passed", "failed")


class CaseResult(TypedDict):
    """A case with its runs, one for each repeat that was made. `question` is `Case.question()`."""

    id: str
    line: int
    question: str
    input: Any
    expected: NotRequired[Any]
    runs: list[GradedRun]
    old_runs: NotRequired[list[GradedRun]]
    change: NotRequired[Literal["regressed", "improved"]]


class Latency(TypedDict):
    median: float
    p95: float


class Identity(TypedDict):
    """Which version was evaluated, and with which models."""

    name: str
    version: str
    spec_digest: str
    models: list[str]


class Totals(Identity):
    """How one version did.

    `graded` counts the cases with a run that passed or failed, and `passed` those of them with
    none that failed. `pass_rate` is the mean of their shares of passed runs, and `interval` its
    95% interval. `runs`, `outages` and `blocked` count runs. `seconds` is the time of one.
    """

    graded: int
    passed: int
    pass_rate: float | None
    interval: list[float] | None
    runs: int
    outages: dict[Service, int]
    blocked: int
    spent: Spending
    seconds: Latency | None


class Comparison(TypedDict):
    """The paired test, over the `cases` that both versions have a grade for.

    `difference` is the new pass rate less the old, and `interval` its 95% interval. `same` means
    that no difference was found and a large drop is ruled out, and `too_few` that it is not.
    """

    verdict: Literal["worse", "better", "same", "too_few"]
    cases: int
    difference: float | None
    interval: list[float] | None
    p_value: float


class Grading(TypedDict):
    """Whose judge graded the runs, as `NAME VERSION`, and what that took.

    With `workflow_criteria`, that judge's own criteria were applied to every answer once more.
    """

    judge: str
    workflow_criteria: bool
    spent: Spending


class Summary(Totals):
    """All of evaluation.json but `results`. Its totals are those of the new version.

    `reasons` has a sentence for each reason why it is not `ok`, and `notes` what else to know.
    `files` has the hashes of the build. `judge` is the version's own, for a later comparison.
    `replayed` counts the runs that were made and replayed, and `differences` those that differ.
    """

    format: int
    ok: bool
    reasons: list[str]
    notes: list[str]
    evaluator_version: str
    files: dict[str, str]
    dataset: str
    cases: int
    repeats: int
    min_pass: float | None
    twins_equal: bool
    replayed: int
    differences: int
    grading: Grading
    old: NotRequired[Totals]
    comparison: NotRequired[Comparison]
    regressed: NotRequired[list[str]]
    improved: NotRequired[list[str]]
    judge: Any


class Evaluation(NamedTuple):
    """Each call of `results` reads the cases from disk, in order, so that memory stays flat.

    `workflow` is the argument as it was typed, for the commands that a report suggests.
    """

    summary: Summary
    results: Callable[[], Iterator[CaseResult]]
    workflow: str = "WORKFLOW"
