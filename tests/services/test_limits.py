"""The limit that is too dear for the default tests: a corpus of 64 MiB, and one byte more."""

import json

import pytest
from support.packages import ENGINES, installed_packages

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot

LIMIT = 64 * 1024 * 1024
NEEDLE = "The zeppelin leaves at noon."
WORKFLOW = """\
twincast: 1
name: archive
version: 1.0.0
output_schema: {type: array}
tools:
  search:
    description: Search the archive.
    rag: {files: "*.txt", top_k: 1}
graph:
  nodes:
    found: {tool: search, with: {query: "{{ input }}"}}
  output: "{{ found }}"
"""


def archive(folder, size):
    """Indexing costs by the word, so the words are few and long."""
    paragraph = " ".join(letter * 199 for letter in "abcdefg") + "\n\n"
    filler = paragraph * (size // len(paragraph) + 1)
    (folder / "filler.txt").write_bytes(filler[: size - len(NEEDLE)].encode())
    (folder / "last.txt").write_bytes(NEEDLE.encode())
    (folder / "workflow.yaml").write_bytes(WORKFLOW.encode())
    return folder


def test_both_packages_search_a_corpus_of_64_mebibytes(tmp_path):
    packages = installed_packages(archive(tmp_path, LIMIT))
    python, node = (packages.run(engine, "run", "zeppelin", "--json") for engine in ENGINES)
    assert (python.returncode, python.stderr, python.stdout) == (0, node.stderr, node.stdout)
    [hit] = json.loads(python.stdout)["final_output"]
    assert (hit["source"], hit["text"]) == ("last.txt", NEEDLE)


def test_one_byte_more_is_refused(tmp_path):
    with pytest.raises(WorkflowError) as raised:
        load_snapshot(archive(tmp_path, LIMIT + 1))
    assert [fault.code for fault in raised.value.diagnostics] == ["too-large"]
