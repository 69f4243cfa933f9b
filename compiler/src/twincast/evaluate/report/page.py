"""An evaluation as one HTML page, which loads nothing. Its script only filters the cases."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from urllib.parse import quote

from markupsafe import Markup

from ...verify.report.rendering import page_environment
from ..records import CaseResult, Evaluation, GradedRun
from . import cases, totals
from .cases import Kind
from .survey import Survey

_TEMPLATES = Path(__file__).with_name("templates")


class Repeat(NamedTuple):
    """A run of each version, or None where it was not made. Only one repeat starts open."""

    old: GradedRun | None
    new: GradedRun | None
    is_open: bool


def write_page(evaluation: Evaluation, file: TextIO) -> None:
    def listed_under(kind: Kind) -> Iterator[CaseResult]:
        return (case for case in evaluation.results() if cases.kinds(case)[0] == kind)

    script = (_TEMPLATES / "evaluation.js").read_text(encoding="utf-8")
    environment = page_environment(_TEMPLATES)
    environment.filters.update(anchor=_anchor, readable=_readable)
    environment.filters.update(clipped=cases.clipped, one_line=cases.one_line)
    environment.globals.update(
        cases=cases,
        totals=totals,
        repeats=_repeats,
        summary=evaluation.summary,
        workflow=evaluation.workflow,
    )
    pieces = environment.get_template("evaluation.html.jinja").generate(
        survey=Survey(evaluation.results()),
        listed_under=listed_under,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    file.writelines(pieces)


def _repeats(case: CaseResult) -> list[Repeat]:
    runs, old_runs = case["runs"], case.get("old_runs", [])
    differing = next((run for run in cases.all_runs(case) if run["difference"]), None)
    has_improved = case.get("change") == "improved"
    telling = differing or cases.telling_run(old_runs if has_improved or not runs else runs)
    return [
        Repeat(old, new, telling is old or telling is new)
        for old, new in zip_longest(old_runs, runs)
    ]


def _anchor(case_id: str) -> str:
    return f"case-{quote(case_id, safe='', errors='surrogatepass')}"


def _readable(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
