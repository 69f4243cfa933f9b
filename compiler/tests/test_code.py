"""Freezing code: what stays as it was written, and where its mistakes are reported."""

import textwrap

import pytest

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot

HEAD = """\
twincast: 1
name: coded
version: 1.0.0
graph: {nodes: {only: {value: 1}}, output: "{{ only }}"}
tools:
  step:
    args: {text: string}
    code:
"""
TOKEN = "ghp_" + "A1" * 18


@pytest.fixture
def freeze(tmp_path):
    def freeze(code, **files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode())
        (tmp_path / "workflow.yaml").write_text(HEAD + textwrap.indent(code, " " * 6), "utf-8")
        return load_snapshot(tmp_path)

    return freeze


@pytest.fixture
def mistakes(freeze):
    def mistakes(code, **files):
        try:
            return freeze(code, **files).warnings
        except WorkflowError as error:
            return error.diagnostics

    return mistakes


def pointed_at(diagnostic):
    """The rest of the line, from where the diagnostic points."""
    with open(diagnostic.file, encoding="utf-8-sig") as file:
        return file.read().split("\n")[diagnostic.line - 1][diagnostic.column - 1 :]


def block(language, source):
    return f"{language}: |\n{textwrap.indent(source, '  ')}\n"


def test_code_is_frozen_as_written_with_its_limits_and_reads_the_clock(freeze):
    source = "export const main = ({text}) => `${text} {{ text }} $${HOME} \\{{`;\n"
    spec = freeze(block("javascript", source)).spec
    code = {"language": "javascript", "source": source, "timeout": 10, "memory": 256}
    assert [tool["call_spec"] for tool in spec["tools"]] == [code]
    assert (spec["reads_clock"], spec["variables"]) == (True, [])


def test_a_file_gives_the_same_snapshot_however_it_was_saved(freeze):
    source = "def main(text):\n    return '''a\nb'''\n"
    saved = [source, "\ufeff" + source.replace("\n", "\r\n")]
    digests = {freeze("python: {file: step}", step=each).digest for each in saved}
    assert digests == {freeze(block("python", source)).digest}


@pytest.mark.parametrize(
    "code",
    [
        f"python: |\n\n  def main(text):\n\n      return '{TOKEN}', text\n\n# A comment\n",
        f"python: &kept |+  # A comment\n  def main(text):\n      return '{TOKEN}'\n\n\ntimeout: 1",
        f"javascript: >-\n  const main = () =>\n  '{TOKEN}' +\n\n  'é😀'",
        f'python: "def main(text):\\n  return \\\n  \'{TOKEN}\',\n  \\"\\u00e9\\\\n\\"\\n\\t"',
        f"python: 'def main(text): return\n  ''{TOKEN}'',\n  '''''",
        f"javascript: const main = () =>\n  '{TOKEN}'\n  + 1",
        "python: {file: step}",
    ],
    ids=["literal", "anchor", "folded", "double", "single", "plain", "file"],
)
def test_a_mistake_is_reported_where_it_was_typed(mistakes, code):
    [mistake] = mistakes(code, step=f"\ufeff\r\ndef main(text):\r\n\treturn '{TOKEN}'\r\n")
    assert mistake.code == "literal-credential"
    assert pointed_at(mistake).startswith(TOKEN)
    assert TOKEN not in str(mistake)


@pytest.mark.parametrize(
    ("expression", "codes"),
    [
        ('f"postgres://{text}:{text}@db"', []),
        ('"amqp://%s:%s@db" % (text, text)', []),
        ('r"://[^:]+:[^@]+@"', []),
        ('"-----BEGIN PRIVATE KEY-----" in text', []),
        ('"postgres://admin:hunter%402@db"', ["literal-credential"]),
        (f'"-----BEGIN PRIVATE KEY-----\\n{"MIIE" * 9}"', ["literal-credential"]),
        ('"cafe\u0301"', ["decomposed-text"]),
        ('"cafe\\u0301"', []),
    ],
)
def test_code_may_build_and_recognise_what_it_may_not_hold(mistakes, expression, codes):
    source = f"def main(text):\n    return {expression}"
    assert [each.code for each in mistakes(block("python", source))] == codes
    assert [each.code for each in mistakes("python: {file: step}", step=source)] == codes
