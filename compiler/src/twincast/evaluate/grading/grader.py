"""Grades runs: first by all that is free, and by the rubrics only if the run may still pass."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from twincast_runtime.host import VERSION, UsageError
from twincast_runtime.host.judging import Submission
from twincast_runtime.host.world import resolve_variables
from twincast_runtime.spec import Judge
from twincast_runtime.values.json import digest
from twincast_runtime.values.work import TooCostly

from ...freeze.agent.judge import rubrics_of
from ..case import Case
from ..records import Check, Grade, Outage, Outcome, Run, added
from .claims import (
    check_ending,
    check_expect,
    check_expected,
    check_verdicts,
    has_answer,
    no_answer,
)
from .judges import case_judge, case_rubrics, evidence_of, redacted
from .scoring import Scorer, Scores
from .standard import Standard, judge_identity, model_identity

_GRADED = {"input", "history", "now", "expected", "expect", "criteria"}


@dataclass
class _Review:
    """One judge's part in a grade. Unless it `decides`, only `expect.criteria` reads its scores."""

    judge: Judge
    submission: Submission
    scores: Scores
    is_workflows: bool
    decides: bool
    awaits_model: bool


class Grader:
    """Grades runs by one standard, any number at once.

    With `workflow_criteria`, the standard's own judge is applied to each answer too.
    """

    def __init__(
        self, standard: Standard, *, workflow_criteria: bool, environ: Mapping[str, str]
    ) -> None:
        self._standard = standard
        self._workflow_criteria = workflow_criteria
        self._judge = standard["judge"] if workflow_criteria else None
        self._environ = environ
        self._scorer = Scorer(standard, environ)
        self._asks_model = False
        # Cases without rubrics need no variable, so a missing one is left for `check` to report.
        self._values: dict[str, str] = {}
        for variable in standard["variables"]:
            with suppress(UsageError):
                self._values |= resolve_variables([variable], environ, environ)

    def check(self, case: Case) -> None:
        """Raises UsageError if runs of the case could not be graded."""
        if self._asks_model or not self._has_rubrics(case):
            return
        whose = f"{self._standard['name']} {self._standard['version']}"
        if self._standard["model"] is None:
            raise UsageError(
                f"The case {case.id} has a rubric, and {whose} has no model to score it. "
                "Name a workflow that has one with --judge WORKFLOW."
            )
        try:
            resolve_variables(self._standard["variables"], self._environ, self._environ)
        except UsageError as error:
            raise UsageError(
                f"The rubrics of the case {case.id} are scored by the model of {whose}. {error}\n"
                "Or have another workflow's model score them, with --judge WORKFLOW."
            ) from error
        self._asks_model = True

    def is_priced(self) -> bool:
        """Whether each model that the checked cases need has a price."""
        return not self._asks_model or all(self._scorer.prices)

    def secrets(self) -> list[str]:
        return [self._values[name] for name in self._names(secret=True)]

    def basis(self, case: Case) -> str:
        """A digest of all that the grade of a given run depends on."""
        parts: list[Any] = [VERSION, case.model_dump(include=_GRADED, exclude_unset=True)]
        if self._workflow_criteria:
            parts.append({"judge": judge_identity(self._standard)})
        if case.criteria or self._judge:
            parts.append(self._standard["redactors"])
        if self._has_rubrics(case) and (model := self._standard["model"]):
            # A server may move between two attempts, and the grades that it gave still hold.
            addresses = [each["name"] for each in self._standard["variables"] if each["base_url"]]
            names = [name for name in self._names(secret=False) if name not in addresses]
            values = {name: self._values[name] for name in names}
            parts += [model_identity(model, self._standard), values]
        return digest(parts)

    async def grade(self, case: Case, run: Run) -> Grade:
        if run["blocked"]:
            return self._grade(case, "blocked", [], None, [])
        ending = check_ending(case, run)
        claims = [*ending, *check_expect(case, run)]
        if _all_pass(ending):
            if case.has_expected:
                claims.append(check_expected(case, run))
            if not has_answer(run):
                claims += [no_answer(criterion["name"], run) for criterion in case.criteria]
        try:
            reviews = await self._review_freely(case, run) if _all_pass(ending) else []
        except TooCostly as error:
            # A guard gave up on redacting the input, so no judge may see it.
            reviews = []
            claims.append(Check(name="criteria", passed=False, message=str(error)))

        def has_failed() -> bool:
            is_rejected = any(each.decides and each.scores.is_rejected for each in reviews)
            return is_rejected or not _all_pass([*claims, *self._verdicts(case, run, reviews)])

        for review in reviews:
            if review.awaits_model and not has_failed() and not _outage(reviews):
                review.scores = await self._score(review.judge, review.submission)
                review.awaits_model = False
        checks = [*claims, *self._verdicts(case, run, reviews), *self._criteria(reviews)]
        outage = run["outage"] if has_failed() else _outage(reviews)
        outcome: Outcome = "outage" if outage else "failed" if has_failed() else "passed"
        return self._grade(case, outcome, checks, outage, reviews)

    async def aclose(self) -> None:
        await self._scorer.aclose()

    async def _review_freely(self, case: Case, run: Run) -> list[_Review]:
        """Applies each judge without its rubrics."""
        result, evidence = run["result"], evidence_of(run)
        is_answer = has_answer(run)
        # A case that expects a rejection may say which criteria the draft fails.
        is_draft = "draft" in result and any("/" not in name for name in case.expect.criteria)
        judges = []
        if case.criteria and is_answer:
            judges.append((case_judge(self._standard, case, evidence), evidence, False))
        if self._judge and (is_answer or is_draft):
            judges.append((self._judge, [each for each in evidence if "/" not in each.tool], True))
        reviews = []
        for judge, known, is_workflows in judges:
            answer = result["final_output" if is_answer else "draft"]
            submission = Submission(redacted(self._standard, case.input), answer, known, case.now)
            scores = await self._score({**judge, "grader": None}, submission)
            awaits_model = judge["grader"] is not None
            reviews.append(
                _Review(judge, submission, scores, is_workflows, is_answer, awaits_model)
            )
        return reviews

    async def _score(self, judge: Judge, submission: Submission) -> Scores:
        return await self._scorer.score(judge, submission, self._values)

    def _verdicts(self, case: Case, run: Run, reviews: list[_Review]) -> list[Check]:
        """Checks `expect.criteria`, as far as its criteria have been scored."""
        if not self._workflow_criteria:
            return list(check_verdicts(case, run, None, ()))
        review = next((each for each in reviews if each.is_workflows), None)
        if review is None:
            return list(check_verdicts(case, run, {}, ()))
        fresh = {check["name"]: check["passed"] for check in review.scores.checks}
        criteria = review.judge["criteria"]
        unscored = set(rubrics_of(criteria) if review.awaits_model else ())
        if review.scores.outage:
            unscored = {criterion["name"] for criterion in criteria} - fresh.keys()
        return list(check_verdicts(case, run, fresh, unscored))

    def _criteria(self, reviews: list[_Review]) -> list[Check]:
        """The workflow's criteria are named apart, since a case may have one of the same name."""
        return [
            {**check, "name": f"judge.{check['name']}"} if review.is_workflows else check
            for review in reviews
            for check in review.scores.checks
            if review.decides
        ]

    def _grade(
        self,
        case: Case,
        outcome: Outcome,
        checks: list[Check],
        outage: Outage | None,
        reviews: list[_Review],
    ) -> Grade:
        spent = added(*(review.scores.spent for review in reviews))
        basis = self.basis(case)
        return Grade(basis=basis, outcome=outcome, checks=checks, outage=outage, spent=spent)

    def _has_rubrics(self, case: Case) -> bool:
        return bool(case_rubrics(case) or (self._judge and self._judge["grader"]))

    def _names(self, *, secret: bool) -> list[str]:
        names = [each["name"] for each in self._standard["variables"] if each["secret"] == secret]
        return [name for name in names if name in self._values]


def _all_pass(checks: list[Check]) -> bool:
    return all(check["passed"] for check in checks)


def _outage(reviews: list[_Review]) -> Outage | None:
    return next((review.scores.outage for review in reviews if review.scores.outage), None)
