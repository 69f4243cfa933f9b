"""Puts an evaluation's summary into words, for every form of the report."""

from __future__ import annotations

from collections.abc import Callable

from ...phrases import counted
from ..records import Comparison, Spending, Summary, Totals
from ..statistics import LARGE_DROP

_ABSENT = "-"
_VERDICTS = {
    "worse": "The new version is worse.",
    "better": "The new version is better.",
    "same": f"No difference was found, and a drop of {100 * LARGE_DROP:g} points is ruled out.",
    "too_few": "There are too few cases to tell whether the new version is better or worse.",
}


def versions(summary: Summary) -> dict[str, Totals]:
    """The totals under their headings, the old version first."""
    if "old" not in summary:
        return {summary["version"]: summary}
    return {
        f"Old {_label(summary['old'], summary)}": summary["old"],
        f"New {_label(summary, summary['old'])}": summary,
    }


def _label(totals: Totals, other: Totals) -> str:
    name = "" if totals["name"] == other["name"] else f"{totals['name']} "
    return name + totals["version"]


def scope(summary: Summary) -> str:
    repeats = f", {summary['repeats']} times each" if summary["repeats"] > 1 else ""
    return f"{counted(summary['cases'], 'case')} of {summary['dataset']}{repeats}"


def figures(summary: Summary) -> dict[str, list[str]]:
    """The rows of the table, each with a cell for each version."""
    rows: dict[str, Callable[[Totals], str]] = {
        "Pass rate": lambda totals: percent(totals["pass_rate"]),
        "95% interval": interval,
        "Cases passed": lambda totals: f"{totals['passed']:,} of {totals['graded']:,} graded",
        "Outages": _outages,
        "Blocked runs": lambda totals: f"{totals['blocked']:,}",
        "Tokens": lambda totals: _tokens(totals["spent"]),
        "Cost": lambda totals: _cost(totals["spent"]),
        "Latency": _latency,
        "Models": lambda totals: ", ".join(totals["models"]) or _ABSENT,
    }
    columns = versions(summary).values()
    return {name: [cell(totals) for totals in columns] for name, cell in rows.items()}


def percent(rate: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if rate is None:
        return _ABSENT
    shown = min(max(rate, 0.001), 0.999) if 0 < rate < 1 else rate
    return f"{round(100 * shown, 1):g}%"


def interval(totals: Totals) -> str:
    return " to ".join(map(percent, totals["interval"] or ())) or _ABSENT


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:,.1f} s"


def spending(spent: Spending) -> str:
    tokens = counted(spent["input_tokens"] + spent["output_tokens"], "token")
    cost = f", cost {_cost(spent)}" if spent["cost"] else ""
    return f"{counted(spent['model_calls'], 'model call')}, {tokens}{cost}"


def _outages(totals: Totals) -> str:
    counts = [f"{count:,} {service}" for service, count in totals["outages"].items() if count]
    return ", ".join(counts) or "0"


def _tokens(spent: Spending) -> str:
    return f"{spent['input_tokens']:,} in, {spent['output_tokens']:,} out"


def _cost(spent: Spending) -> str:
    """A price has no currency. One run may cost far less than a hundredth."""
    cost = spent["cost"]
    if cost is None:
        return "no price"
    return f"{cost:,.2f}" if cost >= 1 else f"{cost:.6f}".rstrip("0").rstrip(".")


def _latency(totals: Totals) -> str:
    seconds = totals["seconds"]
    if seconds is None:
        return _ABSENT
    return f"{duration(seconds['median'])} median, {duration(seconds['p95'])} p95"


def verdict(comparison: Comparison) -> str:
    if comparison["difference"] is None:
        return "There are too few cases to tell: none has a grade in both versions."
    return _VERDICTS[comparison["verdict"]]


def evidence(summary: Summary) -> str:
    """The figures behind the verdict. There are none if no case was graded in both versions."""
    comparison = summary["comparison"]
    if comparison["difference"] is None:
        return ""
    p_value = comparison["p_value"]
    test = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
    if comparison["interval"]:
        test = f"95% interval {' to '.join(map(_points, comparison['interval']))}, {test}"
    change = f"changed by {_points(comparison['difference'])} points"
    regressed, improved = len(summary.get("regressed", ())), len(summary.get("improved", ()))
    return (
        f"Over {counted(comparison['cases'], 'case')} graded in both, the pass rate "
        f"{change if comparison['difference'] else 'did not change'} ({test}): "
        f"{regressed:,} regressed and {improved:,} improved."
    )


def _points(difference: float) -> str:
    points = round(100 * difference, 1) or round(100 * difference, 3)
    return f"{points:+g}" if points else "0"


def grading(summary: Summary) -> str:
    judge, spent = summary["grading"]["judge"], summary["grading"]["spent"]
    whom = "both versions" if "old" in summary else "the runs"
    again = ", with its own criteria too" if summary["grading"]["workflow_criteria"] else ""
    if not spent["model_calls"] and not again:
        return f"Grading took no model call. The judge is that of {judge}."
    return f"The judge of {judge} graded {whom}{again}: {spending(spent)}."


def replays(summary: Summary) -> str:
    replayed, differences = summary["replayed"], summary["differences"]
    if not replayed:
        return "No run was replayed on the other package."
    equal = f"{replayed - differences:,} of {counted(replayed, 'run')}"
    return f"{equal} replayed equal on the other package."


def conclusion(summary: Summary) -> str:
    """An evaluation that is not `ok` may only be unfinished, so this does not say "failed"."""
    comparison = summary.get("comparison")
    is_open = comparison and comparison["verdict"] == "too_few"
    if summary["ok"] and comparison and is_open and (comparison["difference"] or 0) < 0:
        return "The evaluation passed, but only because there are too few cases to judge the drop."
    return f"The evaluation {'passed' if summary['ok'] else 'did not pass'}."
