"""The data set that `twincast init` writes."""

import re

from twincast.cli.init import init
from twincast.evaluate.dataset import read_cases
from twincast.evaluate.statistics import compare
from twincast.snapshot import load_snapshot


def passes(case, answer):
    return all(
        bool(re.search(f"(?{each['flags']}:{each['pattern']})", answer))
        == (each["kind"] == "matches")
        for each in case.criteria
    )


def test_its_cases_tell_answers_with_the_facts_from_sloppy_and_rude_ones(tmp_path):
    init(tmp_path)
    warnings = []
    cases = list(
        read_cases(tmp_path / "cases.yaml", load_snapshot(tmp_path), None, warnings.extend)
    )
    assert warnings == []
    for worse in ("Summary: Something went wrong.", "Summary: Ugh. {}"):
        pairs = [
            (passes(case, f"Summary: {case.input}"), passes(case, worse.format(case.input)))
            for case in cases
        ]
        assert set(pairs) == {(True, False)}
        assert compare(pairs)["verdict"] == "worse"
