"""Freezes small workflows and cases for grading."""

import json
from functools import cache

import pytest
from support.grading import MODEL, JudgeServer
from support.loopback import in_background

from twincast.evaluate.case import Case
from twincast.snapshot import load_snapshot


@pytest.fixture
def server():
    with in_background(JudgeServer()) as running:
        yield running


@pytest.fixture(scope="module")
def freeze(tmp_path_factory):
    @cache
    def load(text):
        file = tmp_path_factory.mktemp("workflow") / "workflow.yaml"
        file.write_text(text, encoding="utf-8")
        return load_snapshot(file).spec

    def freeze(**sections):
        base = {
            "twincast": 1,
            "name": "desk",
            "version": "1.0.0",
            "model": MODEL,
            "prompt": "Help.",
        }
        workflow = {key: value for key, value in (base | sections).items() if value is not None}
        return load(json.dumps(workflow))

    return freeze


@pytest.fixture
def make_case(freeze):
    def make_case(criteria=None, **keys):
        if isinstance(criteria, dict):
            criteria = freeze(judge={"criteria": criteria})["agent"]["judge"]["criteria"]
        return Case(**{"id": "one", "line": 1, "input": "Where?", **keys}, criteria=criteria or [])

    return make_case
