"""Reads a data set for one of a few workflows."""

import json

import pytest
from support.datasets import MODEL, SOURCES

from twincast.evaluate.case import Case
from twincast.evaluate.dataset import read_cases
from twincast.snapshot import load_snapshot


@pytest.fixture(scope="module")
def workflows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workflows")
    for name, text in SOURCES.items():
        head = f"twincast: 1\nname: {name}-flow\nversion: 1.0.0\ndescription: D\n"
        (folder / f"{name}.yaml").write_text(head + MODEL + text)
    return {name: load_snapshot(folder / f"{name}.yaml") for name in SOURCES}


@pytest.fixture
def read(workflows, tmp_path):
    """Gives the keys that each case was given. `read.warnings` has the warnings."""

    def read(suffix, content, workflow="text"):
        for name, text in (("a.txt", "A"), ("b, c.txt", "B"), ("a.pdf", "%PDF-")):
            (tmp_path / name).write_text(text)
        (tmp_path / "rule.py").write_text("def main(output, input):\n    return True\n")
        path = tmp_path / f"cases.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = read_cases(path, workflows[workflow], workflows["old"].spec, read.warnings.extend)
        cases = []
        for case in found:
            stored = case.model_dump_json(by_alias=True, exclude_unset=True)
            assert Case.model_validate_json(stored) == case
            cases.append(json.loads(stored))
            read.lines.append(cases[-1].pop("line"))
        return cases

    read.warnings, read.lines = [], []
    return read
