"""Each limit of a workflow file, at its value and one past it.

Graph nodes and sub-workflows are in compiler/tests/test_sub_workflows.py, and the corpus is in
tests/services/test_limits.py.
"""

import pytest
from faults.service import MIB, nested

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot

HEAD = """\
twincast: 1
name: edge
version: 1.0.0
prompt: Answer.
model:
  provider: openai-compatible
  name: scripted
  base_url: ${LLM_URL}
"""


@pytest.fixture
def faults(tmp_path):
    def check(text):
        (tmp_path / "workflow.yaml").write_bytes(text.encode())
        try:
            load_snapshot(tmp_path)
        except WorkflowError as error:
            return [fault.code for fault in error.diagnostics]
        return []

    return check


def test_a_file_may_have_two_mebibytes(faults):
    text = HEAD.ljust(2 * MIB, "#")
    assert faults(text) == []
    assert faults(text + "#") == ["too-large"]


def test_aliases_count_as_what_they_expand_to(faults):
    def repeated(kibibytes):
        aliases = ", *page" * (kibibytes - 1)
        return f"{HEAD}  extra: {{pages: [&page {'a ' * 511}a{aliases}]}}"

    assert faults(repeated(2047)) == []
    assert faults(repeated(2048)) == ["too-large"]


def test_a_file_may_be_nested_64_deep(faults):
    def deep(depth):
        return f"{HEAD}  extra: {{deep: {nested(depth - 3).replace('[]', '[1]')}}}"

    assert faults(deep(64)) == []
    assert faults(deep(65)) == ["too-deep"]
    assert faults(deep(300)) == ["too-deep"]
