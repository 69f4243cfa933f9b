"""Imports a docker-agent file, with the files beside it."""

import json
import textwrap

import pytest
from support.importing import Imported


@pytest.fixture
def imported(tmp_path):
    def run(content, beside=None):
        text = textwrap.dedent(content) if isinstance(content, str) else json.dumps(content)
        for name, written in {"desk.yaml": text, **(beside or {})}.items():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "source" / name).write_bytes(written.encode())
        return Imported(tmp_path / "source" / "desk.yaml", tmp_path / "out")

    return run
