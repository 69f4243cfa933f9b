"""The findings as one HTML page, which loads nothing and runs no script."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...diagram import diagrams
from ...emit.release import hash_files
from ..generate.coverage import HEADINGS, Coverage
from ..run.environments.interpreters import find_node
from .bodies import Bodies
from .drawing.layout import lay_out
from .drawing.listing import callers_of, listed_arrows
from .findings import Findings
from .rendering import page_environment
from .terminal import conclusion
from .timeline import timeline


class CoverageSection(NamedTuple):
    """One kind of coverage. A row is a name, and the number of runs that reached each state."""

    heading: str
    reached: int
    total: int
    rows: list[tuple[str, dict[str, int]]]


def html_page(findings: Findings) -> str:
    frozen, covered = findings.frozen, findings.coverage
    drawn = diagrams(frozen.spec) if frozen else []
    drawings = lay_out(drawn, find_node(findings.settings.node).executable) if drawn else {}
    return (
        page_environment()
        .get_template("page.html.jinja")
        .render(
            findings=findings,
            timeline=timeline,
            conclusion=conclusion(findings),
            hashes=hash_files(findings.files),
            bodies=Bodies(),
            diagrams=drawn,
            drawings=drawings,
            callers=callers_of(drawn),
            listed_arrows=listed_arrows,
            sections=list(_sections(covered)) if covered else [],
        )
    )


def _sections(covered: Coverage) -> Iterator[CoverageSection]:
    for kind, heading in HEADINGS.items():
        targets = [target for target in covered.runs if target.kind == kind]
        rows: dict[str, dict[str, int]] = {}
        for target in targets:
            name, state = (target.name, target.state) if target.state else ("", target.name)
            rows.setdefault(name, {})[state] = covered.runs[target]
        if targets:
            yield CoverageSection(
                heading, len(covered.reached(kind)), len(targets), list(rows.items())
            )
