"""`twincast diff`: what it says of each kind of change, and that it misses none."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from packaging.version import Version
from typer.testing import CliRunner

from twincast.cli import app
from twincast.release.diff import compare
from twincast.release.versions import fits, npm_tag
from twincast.snapshot import load_snapshot

ROOT = Path(__file__).parents[2]

FILES = {
    "workflow.yaml": """\
twincast: 1
name: desk
version: 1.2.3
description: Answers questions.
package: {license: MIT}
model: {provider: openai-compatible, name: small, base_url: "${LLM_URL}", temperature: 0}
env:
  REGION: {default: eu, description: Where}
input_schema:
  type: object
  properties: {id: {type: string, maxLength: 9, description: An id}}
  additionalProperties: false
output_schema: {enum: [open, closed]}
prompt: Be brief.
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http: {method: GET, url: "https://orders.example/{{ id }}", query: {region: "${REGION}"}}
  refund: {workflow: refund.yaml}
guards:
  - {tool: refund, max_calls: 1}
judge:
  threshold: 0.7
  criteria:
    polite: {rubric: It is polite.}
limits: {iterations: 8}
""",
    "refund.yaml": """\
twincast: 1
name: refund
version: 1.0.0
description: Decides on a refund.
model: {provider: openai-compatible, name: tiny, base_url: "${LLM_URL}"}
prompt: Decide.
tools:
  policies: {description: Search., rag: {files: [policy.md]}}
""",
    "policy.md": "Refunds take ten days.\n",
}


def write(folder, *replacements):
    folder.mkdir()
    for name, text in FILES.items():
        for old, new in replacements:
            text = text.replace(old, new)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write(tmp_path_factory.mktemp("diff") / "old")


@pytest.fixture(scope="module")
def original_spec(original):
    return load_snapshot(original).spec


CHANGES = [
    ("maxLength: 9", "maxLength: 5", "major  The input is narrower: `input.id` must now satisfy"),
    ("type: object", "type: object\n  required: [id]", "major  The input is narrower: `input.id`"),
    ("[open, closed]", "[open, closed, lost]", "major  The output is wider: `output` need no"),
    ("default: eu, ", "", "major  The variable `REGION` is now required."),
    ("https://orders.example", "${ORDERS}", "major  The variable `ORDERS` is now required."),
    ("name: desk", "name: counter", "major  The module to import changed"),
    ("maxLength: 9", "maxLength: 20", "minor  The input schema changed, and still accepts"),
    ("[open, closed]", "[open]", "minor  The output schema changed, and still promises"),
    ("default: eu", "default: us", 'minor  Variable `REGION`: `default` changed from "eu" to "us"'),
    ("Be brief.", "Be kind.", "minor  The prompt changed."),
    ("name: small", "name: large", 'minor  Model: the name changed from "small" to "large".'),
    ("temperature: 0", "temperature: 1", "minor  Model: `temperature` changed from 0 to 1."),
    ("Look up one", "Find one", "minor  Tool `get_order`: the description changed from"),
    ("orders.example", "shop.example", "minor  Tool `get_order`: the URL changed."),
    ("max_calls: 1", "max_calls: 2", "minor  Guard `max_calls on refund`: `limit` changed from 1"),
    ("guards:", "guards:\n  - {max_repeats: 3}", "minor  The guard `max_repeats` was added."),
    ("threshold: 0.7", "threshold: 0.8", "minor  Judge: `threshold` changed from 0.7 to 0.8."),
    ("It is polite.", "It is curt.", "minor  Judge, criterion `polite`: `rubric` changed from"),
    ("iterations: 8", "iterations: 9", "minor  Limits: `iterations` changed from 8 to 9."),
    ("Decide.", "Refuse.", "minor  Tool `refund`: the prompt changed."),
    ("ten days", "two days", "minor  Tool `refund`, tool `policies`: the corpus has other text in"),
    ("Answers questions.", "Helps.", "patch  The description changed from"),
    ("license: MIT", "license: ISC", 'patch  `package.license` changed from "MIT" to "ISC".'),
    ("description: Where", "description: Place", "patch  Variable `REGION`: the description"),
    ("description: An id", "description: Its id", "patch  The annotations of the input schema"),
    ("prompt: Be brief.", "prompt: 'Be brief.'  # Reviewed.", "Nothing changed."),
]


@pytest.mark.parametrize(("old", "new", "first_line"), CHANGES)
def test_the_gravest_change_comes_first_in_plain_words(
    original_spec, tmp_path, old, new, first_line
):
    changed = load_snapshot(write(tmp_path / "new", (old, new))).spec
    assert str(compare(original_spec, changed)).startswith(first_line)


def test_a_change_to_a_fallback_is_told_by_its_name(original_spec, tmp_path):
    def with_fallback(limit):
        block = f'{{provider: openai, name: gpt, base_url: "${{LLM_URL}}", max_tokens: {limit}}}'
        edit = ("temperature: 0", f"temperature: 0, fallback: [{block}]")
        return load_snapshot(write(tmp_path / str(limit), edit)).spec

    before, after = with_fallback(10), with_fallback(20)
    assert compare(original_spec, before).changes[0].message == (
        "Model: the fallback `gpt` was added."
    )
    assert compare(before, after).changes[0].message == (
        "Model, fallback `gpt`: `max_output_tokens` changed from 10 to 20."
    )


def test_what_the_compiler_derives_is_not_told_a_second_time(original_spec, tmp_path):
    edits = [("Look up one", "Find one"), ("ten days", "two days")]
    changes = compare(original_spec, load_snapshot(write(tmp_path / "new", *edits)).spec).changes
    assert [change.at for change in changes] == [
        "tools.get_order.description",
        "tools.refund.call_spec.workflow.tools.policies.call_spec.corpus",
    ]


def scalars(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from scalars(value[key], (*path, key))
    else:
        yield path, value


def with_value(container, path, value):
    changed = copy.copy(container)
    changed[path[0]] = with_value(container[path[0]], path[1:], value) if path[1:] else value
    return changed


def harmless_values(whole):
    """The paths of the values whose change counts as less than minor."""
    # Most values are in these two, which are all alike and slow to compare.
    few = {"wording": dict([next(iter(whole["wording"].items()))]), "corpora": {}}
    spec = whole | few
    harmless = set()
    for path, value in scalars(spec):
        # Another value there would not be a snapshot, which `diff` refuses when it reads one.
        if path[-1] in ("agent", "graph", "loop", "kind", "call_kind"):
            continue
        other = not value if isinstance(value, bool) else f"{value}?"
        if compare(spec, with_value(spec, path, other)).bump in ("none", "patch"):
            harmless.add(".".join(key for key in path if isinstance(key, str)))
    return harmless


def test_every_value_that_can_decide_counts_as_minor_or_more(original_spec):
    assert harmless_values(original_spec) == {
        *("version", "description", "engine.minimum", "variables.description"),
        *(f"package.{key}" for key in ("pypi", "npm", "license", "url", "engine")),
        "input_schema.properties.id.description",
    }


def test_every_value_of_a_graph_counts_too():
    spec = load_snapshot(ROOT / "shared-fixtures" / "workflows" / "side-by-side").spec
    harmless = {path for path in harmless_values(spec) if path.startswith(("graph", "tools"))}
    # A `set` node only checks its value against this copy of the member's schema.
    assert harmless == {"graph.nodes.graph.nodes.assignments.schema.default"}


@pytest.mark.parametrize(
    "path", [("novel",), ("agent", "novel"), ("package", "novel"), ("engine", "novel")]
)
def test_a_part_that_diff_does_not_know_is_a_minor_change(original_spec, path):
    grown = with_value(original_spec, path, {"rows": [1]}) | {"description": "Helps."}
    assert str(compare(original_spec, grown)).startswith("minor  `novel` was added.")


def test_a_corpus_counts_even_under_its_old_key(original_spec):
    (key,) = original_spec["corpora"]
    edited = with_value(original_spec, ("corpora", key, "passages", 0, 1), "No refunds.")
    assert compare(original_spec, edited).bump == "minor"


def test_a_graph_is_compared_node_by_node(tmp_path):
    old = ROOT / "examples" / "order-triage"
    new = shutil.copytree(old, tmp_path / "new", ignore=shutil.ignore_patterns("dist"))
    file = new / "workflow.yaml"
    file.write_bytes(file.read_bytes().replace(b"concurrency: 4", b"concurrency: 2"))
    (change,) = compare(load_snapshot(old).spec, load_snapshot(new).spec).changes
    assert change.message == "Node `stock`: `concurrency` changed from 4 to 2."


@pytest.mark.parametrize(
    ("old", "new", "enough_for"),
    [
        ("1.2.3", "1.2.2", ""),
        ("1.2.3", "1.2.3", "none"),
        ("1.2.3", "1.2.10", "none patch"),
        ("1.2.3", "1.3.0-rc.1", "none patch minor"),
        ("1.2.3", "2.0.0", "none patch minor major"),
        ("0.1.0", "0.2.0", "none patch minor"),
        ("1.3.0-rc.1", "1.3.0-rc.1", "none"),
        ("1.3.0-rc.1", "1.3.0-beta.2", ""),
        ("1.3.0-rc.1", "1.3.0", "none patch minor"),
        ("1.3.1-rc.1", "1.3.1", "none patch"),
        ("2.0.0-rc.1", "2.0.0-rc.2", "none patch minor major"),
    ],
)
def test_a_version_is_enough_for_the_bumps_that_it_makes(old, new, enough_for):
    bumps = ("none", "patch", "minor", "major")
    assert [each for each in bumps if fits(Version(old), Version(new), each)] == enough_for.split()


@pytest.mark.parametrize(
    ("version", "published", "tag"),
    [
        ("1.0.0", "", "latest"),
        ("1.2.4", "1.2.3 2.0.0-rc.1", "latest"),
        ("1.2.4", "1.2.3 2.0.0", "release-1.2"),
        ("2.0.0-rc.2", "1.2.3 2.0.0-rc.1", "next"),
        ("1.3.0-rc.1", "1.2.3 2.0.0", "next-1.3"),
    ],
)
def test_latest_and_next_never_move_back(version, published, tag):
    assert npm_tag(Version(version), [Version(each) for each in published.split()]) == tag


@pytest.mark.parametrize(("version", "code"), [("1.2.4", 1), ("1.3.0", 0)])
def test_the_command_fails_when_the_version_is_too_small(original, tmp_path, version, code):
    new = write(tmp_path / "new", ("Be brief.", "Be kind."), ("1.2.3", version))
    done = CliRunner().invoke(app, ["diff", str(original), str(new), "--json"])
    assert done.exit_code == code
    report = json.loads(done.stdout)
    [change] = report["changes"]
    assert [change.pop(side).split("\n")[0] for side in ("old", "new")] == ["Be brief.", "Be kind."]
    assert report == {
        "ok": code == 0,
        "bump": "minor",
        "changes": [{"bump": "minor", "at": "agent.prompt", "message": "The prompt changed."}],
        "wider": [],
        "altered": [],
        "unchecked": [],
        "old_version": "1.2.3",
        "new_version": version,
        "next_version": "1.3.0",
    }
