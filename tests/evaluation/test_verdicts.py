"""What `twincast eval` concludes, on installed packages and a model on loopback."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from support.evaluating import evaluate, serving, twincast, write_cases, write_workflow
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit import engines

CAREFUL = "prompt: Be careful.\njudge: {retries: 0, criteria: {labelled: {matches: '^Answer'}}}\n"
SLOPPY = "prompt: Be sloppy.\n"
CASES = [
    {"id": f"q{number}", "input": f"{number}", "criteria": {"has_it": {"matches": f"{number}"}}}
    for number in range(8)
]


def answer(asked):
    """The sloppy version keeps each fact. Only the old version's judge finds fault with it."""
    if asked.question == "7":
        return "Answer: no idea."
    return f"meh, {asked.question}" if "sloppy" in asked.system else f"Answer: {asked.question}"


@pytest.fixture(scope="module")
def server():
    with serving(answer) as server:
        yield server


@pytest.fixture(scope="module")
def first(server, tmp_path_factory):
    """A folder whose workflow `old` has been evaluated, with the command's outcome."""
    folder = tmp_path_factory.mktemp("verdicts")
    write_workflow(folder / "old", CAREFUL)
    write_cases(folder / "cases.jsonl", CASES)
    options = ["--min-pass", "90%", "--repeats", 2, "--junit", "junit.xml"]
    code, report = evaluate(server, folder, "old", "cases.jsonl", *options)
    return folder, code, report, list(server.asked)


@pytest.fixture
def folder(first, server, tmp_path):
    server.asked.clear()
    return shutil.copytree(first[0], tmp_path / "copy")


def test_a_pass_rate_below_the_minimum_fails(first):
    folder, code, report, _ = first

    assert (code, report["ok"], report["cases"], report["passed"]) == (1, False, 8, 7)
    assert report["reasons"] == ["The pass rate is 87.5%, which is below --min-pass 0.9."]
    assert report["spent"] == {
        "model_calls": 16,
        "input_tokens": 160,
        "output_tokens": 80,
        "cost": 0.32,
    }
    assert json.loads((folder / "old/dist/evaluation.json").read_bytes()) == report
    failed = ElementTree.parse(folder / "junit.xml").findall(".//testcase[failure]")
    assert [each.get("name") for each in failed] == ["q7"]


def test_the_packages_take_turns_and_a_replay_asks_no_model(first):
    _, _, report, asked = first

    assert [[run["engine"] for run in case["runs"]] for case in report["results"][:2]] == [
        ["python", "node"],
        ["node", "python"],
    ]
    assert (report["twins_equal"], report["replayed"], len(asked)) == (True, 16, 16)


def test_a_version_cannot_pass_by_dropping_its_judge(server, folder):
    write_workflow(folder / "old", SLOPPY, "1.1.0")
    built = (folder / "old/dist/spec.json").read_bytes()

    code, report = evaluate(server, folder, "old", "cases.jsonl", "--against", "old/dist")

    assert (code, report["comparison"]["verdict"]) == (1, "worse")
    assert (report["regressed"], report["improved"]) == ([f"q{n}" for n in range(7)], [])
    checks = report["results"][0]["runs"][0]["grade"]["checks"]
    assert [check["name"] for check in checks if not check["passed"]] == ["judge.labelled"]
    # So the same command fails again, and does not compare the new version with itself.
    assert (folder / "old/dist/spec.json").read_bytes() == built


def test_the_build_that_a_passing_version_replaces_is_kept(server, folder):
    write_workflow(folder / "old", CAREFUL, "1.0.1")
    built = (folder / "old/dist/spec.json").read_bytes()

    for against in ("old/dist", "old/dist/previous"):
        code, report = evaluate(server, folder, "old", "cases.jsonl", "--against", against)

        assert (code, report["old"]["version"]) == (0, "1.0.0")
        assert (folder / "old/dist/previous/spec.json").read_bytes() == built
        assert (folder / "old/dist/spec.json").read_bytes() != built


def test_a_version_cannot_pass_by_ending_the_run_before_its_judge(tmp_path):
    tool = "tools: {look: {description: Look., ends_run: %s, http: {url: '${SERVICE_URL}/o'}}}\n"
    write_workflow(tmp_path / "old", CAREFUL + tool % "false")
    write_workflow(tmp_path / "new", CAREFUL + tool % "true")
    write_cases(tmp_path / "cases.jsonl", [{"input": f"{number}"} for number in range(6)])

    with serving(lambda asked: "Answer." if asked.results else {"look": {}}) as server:
        code, report = evaluate(server, tmp_path, "new", "cases.jsonl", "--against", "old")

    assert (code, report["passed"], report["old"]["passed"]) == (1, 0, 6)


@pytest.mark.parametrize("name", ["old/workflow.yaml", "cases.jsonl", "old/dist/evaluation.json"])
def test_a_report_replaces_no_file_of_another_kind(server, folder, name):
    before = (folder / name).read_bytes()

    finished = twincast(server, folder, "eval", "old", "cases.jsonl", "--html", name)

    assert (finished.returncode, server.asked, (folder / name).read_bytes()) == (2, [], before)
    assert "is not a report, and would be lost" in finished.stderr


def test_a_saved_evaluation_with_a_damaged_run_is_refused(server, folder):
    record = json.loads((folder / "old/dist/evaluation.json").read_bytes())
    record["results"][0]["runs"][0]["result"] = {}
    (folder / "saved.json").write_text(json.dumps(record), "utf-8")

    finished = twincast(server, folder, "eval", "old", "cases.jsonl", "--against", "saved.json")

    assert (finished.returncode, server.asked) == (2, [])
    assert "saved.json is not as `twincast eval` writes it" in finished.stderr


def test_a_saved_evaluation_is_compared_without_running_it_again(server, folder):
    write_workflow(folder / "new", CAREFUL, "1.0.1")
    write_cases(folder / "cases.jsonl", [*reversed(CASES), {"id": "later", "input": "9"}])

    finished = twincast(
        server, folder, "eval", "new", "cases.jsonl", "--against", "old/dist/evaluation.json"
    )

    assert (finished.returncode, len(server.asked)) == (0, 9)
    assert "too few cases to tell" in finished.stdout
    assert "Over 8 cases graded in both, the pass rate did not change" in finished.stdout
    assert "has no verdict for 1 case of this data set" in finished.stdout


def test_a_case_becomes_a_scenario_that_passes_verify(server, folder):
    saved = twincast(server, folder, "record", "old", "--case", "q7", "--out", "q7.yaml")
    unknown = twincast(server, folder, "record", "old", "--case", "q77")
    verified = twincast(
        server, folder, "verify", "old/dist", "--scenarios", "q7.yaml", "--explore=0"
    )

    assert (saved.returncode, verified.returncode, server.asked) == (0, 0, [])
    assert "Answer: no idea." in (folder / "q7.yaml").read_text("utf-8")
    assert unknown.returncode == 2
    assert "Did you mean q7?" in unknown.stderr


def test_a_bad_case_is_named_before_any_model_is_called(server, folder):
    (folder / "cases.csv").write_text("Tickets\n\nid;input\na;1\nb;\n", "utf-8-sig")
    record = (folder / "old/dist/evaluation.json").read_bytes()

    finished = twincast(server, folder, "eval", "old", "cases.csv")

    assert (finished.returncode, server.asked) == (2, [])
    assert "cases.csv:5:1: error missing-key: In row 5, case `b`" in finished.stderr
    assert (folder / "old/dist/evaluation.json").read_bytes() == record


def test_packages_that_send_different_requests_fail_with_both_shown(server, folder, monkeypatch):
    sound, module = engines.python_files(), "flows/agent/dialogue.py"
    drifted = sound[module].replace("text=self.question,", "text=self.question + '!',")
    assert drifted != sound[module]
    monkeypatch.setattr(engines, "python_files", lambda: sound | {module: drifted})
    monkeypatch.chdir(folder)

    finished = CliRunner().invoke(
        app, ["eval", "old", "cases.jsonl", "--json"], env=server.variables(folder)
    )

    report = json.loads(finished.stdout)
    assert (finished.exit_code, report["twins_equal"], report["differences"]) == (1, False, 8)
    live, replayed = (
        [case["runs"][0]["difference"][side] for case in report["results"][:2]]
        for side in ("live", "replayed")
    )
    assert ["0!" in live[0], "0!" in replayed[0]] == [True, False]
    assert ["1!" in live[1], "1!" in replayed[1]] == [False, True]


def test_a_workflows_own_judge_that_gives_no_score_is_its_failure_and_no_outage(tmp_path):
    write_workflow(
        tmp_path, "prompt: Help.\njudge: {criteria: {polite: {rubric: It is polite.}}}\n"
    )
    write_cases(tmp_path / "cases.jsonl", [{"input": "Hi"}, {"input": "Ho"}])
    replies = ['{"scores": {"polite": 4.7}, "feedback": ""}', 401]

    with serving(lambda asked: replies.pop(0) if asked.is_judge else "Hello.") as server:
        _, report = evaluate(server, tmp_path, ".", "cases.jsonl", "--jobs", 1)

    outcomes = [case["runs"][0]["grade"]["outcome"] for case in report["results"]]
    assert (outcomes, report["outages"]["judge"]) == (["failed", "outage"], 1)


def test_a_saved_evaluation_of_mostly_other_cases_gives_no_verdict(server, folder):
    write_cases(folder / "cases.jsonl", [CASES[0], {"input": "8"}, {"input": "9"}])
    against = ["--against", "old/dist/evaluation.json"]

    code, report = evaluate(server, folder, "old", "cases.jsonl", *against)

    assert code == 3
    assert report["reasons"][0].startswith("The old version has a verdict for only 1 of the 3")
    assert report["notes"][0].startswith("There is no `expected`, `expect` or `criteria` in 2")
