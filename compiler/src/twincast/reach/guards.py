"""Takes guards apart into single rules, which can be listed and compared."""

from collections.abc import Iterator
from typing import NamedTuple

from twincast_runtime.spec import Guard, Redactor

from ..freeze.schema.conditions import ALWAYS
from ..freeze.workflow.redactors import REDACTORS
from .spelling import spelled


class Rule(NamedTuple):
    """One demand of a guard. It holds `when` a condition does, or else always."""

    kind: str
    subject: str = ""
    point: str = ""
    limit: int = 0
    when: str = ""

    def covers(self, other: "Rule") -> bool:
        """Whether this rule demands all that `other` does. Conditions are compared as text."""
        is_alike = (self.kind, self.subject, self.point) == (other.kind, other.subject, other.point)
        return is_alike and self.limit <= other.limit and self.when in ("", other.when)

    @property
    def counts(self) -> bool:
        return self.kind in ("max_calls", "max_repeats")

    def __str__(self) -> str:
        limit = str(self.limit) if self.counts else ""
        point, when = self.point and f"in {self.point}", self.when and f"when {self.when}"
        return " ".join(filter(None, (self.kind, self.subject, limit, point, when)))


APPROVE = Rule("approve")


def rules_of(guard: Guard) -> Iterator[Rule]:
    is_always = guard["tool"] is None or guard["when"] == ALWAYS
    rule = Rule(guard["kind"], when="" if is_always else spelled(guard["when"]))
    match guard["kind"]:
        case "deny":
            pattern = f"/{guard['pattern']}/{guard['flags']}"
            yield from (rule._replace(subject=pattern, point=each) for each in guard["check"])
        case "redact":
            for redactor in guard["redactors"]:
                subject = _redactor_name(redactor)
                yield from (rule._replace(subject=subject, point=each) for each in guard["check"])
        case "only_after":
            yield from (rule._replace(subject=name) for name in guard["tools"])
        case "max_calls" | "max_repeats":
            yield rule._replace(limit=guard["limit"])
        case "approve":
            yield rule


def _redactor_name(redactor: Redactor) -> str:
    built_in = (name for name, each in REDACTORS.items() if each == redactor)
    only_cards = " (card numbers only)" if redactor["luhn"] else ""
    return next(built_in, f"/{redactor['pattern']}/{redactor['flags']}{only_cards}")
