"""Files, host functions and the host's history: in scenario files, generated and recorded."""

import base64
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support.packages import WORKFLOWS
from typer.testing import CliRunner

from twincast.cli import app
from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot
from twincast.verify.generate.coverage import coverage
from twincast.verify.generate.scenarios import generate
from twincast.verify.mock.playback import Received
from twincast.verify.mock.server import MockServer
from twincast.verify.run.cases import cases_of, single_out
from twincast.verify.run.compare import first_difference
from twincast.verify.run.observation import Observation
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios

PIXEL = (WORKFLOWS / "files" / "pixel.png").read_bytes()
FUNCTIONS = """
def find_customer(email):
    if email == "nobody":
        raise LookupError("No ${SUCH} customer")
    return {"id": 2**70, "password": "hunter2-hunter2"}

def scan():
    return {"name": "scan.png", "media_type": "image/png", "data": b"\\x89PNG" + bytes(3_000_000)}

def receipts():
    text = {"name": "a.txt", "media_type": "text/plain", "data": b"${PRICE} hunter2-hunter2\\r\\n"}
    return [7, text]

refund = notify = keep = print
"""


@pytest.fixture(scope="module")
def files():
    return load_snapshot(WORKFLOWS / "files")


@pytest.fixture(scope="module")
def hosted():
    return load_snapshot(WORKFLOWS / "host-functions")


def played(frozen, keys):
    [verdict] = run_from_source(frozen, {"run": Scenario.model_validate({"input": "Hi", **keys})})
    return verdict


@pytest.mark.parametrize(
    ("workflow", "text", "said"),
    [
        ("files", "files: [gone.png]", "gone.png. A path starts at the scenario's folder."),
        ("files", "files: [{name: a.png}]", "one of `path`, `text` and `data`"),
        ("files", "files: [{name: a.png, data: '!'}]", "write `data` in base64"),
        ("files", "tools: {chart: {file: {name: a, text: b}, json: 1}}", "has one body"),
        ("files", "tools: {chart: {error: no}}", "neither an MCP tool nor a host function"),
        ("files", "state: {a: 1}", "keeps no state"),
        ("files", "expect: {state: {}}", "Add `state: {}`"),
        ("host-functions", "files: [{name: a, text: b}]", "takes no files"),
        ("host-functions", "history: [{role: system, content: a}]", "'user' or 'assistant'"),
        ("host-functions", "tools: {scan: {status: 500}}", "scan is a host function"),
        ("host-functions", "tools: {scan: {fault: reset}}", "scan is a host function"),
        ("host-functions", "tools: {scan: {file: {name: a, text: b}, json: {}}}", "{file: 1}"),
    ],
)
def test_a_mistake_is_named_with_its_line(workflow, text, said, tmp_path):
    (tmp_path / "a.yaml").write_text(f"input: Hi\n{text}\n", encoding="utf-8")

    with pytest.raises(WorkflowError) as raised:
        load_scenarios(load_snapshot(WORKFLOWS / workflow).spec, tmp_path)

    [mistake] = raised.value.diagnostics
    assert mistake.line == 2
    assert said in f"{mistake.cause} {mistake.fix}"


def test_an_attached_json_file_is_not_taken_for_a_scenario(files, tmp_path):
    (tmp_path / "a.json").write_bytes(b'{"total": 1}')
    (tmp_path / "b.yaml").write_bytes(b"input: Hi\nfiles: [a.json]\n")

    [scenario] = load_scenarios(files.spec, tmp_path).values()

    assert [(each.name, each.content()) for each in scenario.files] == [("a.json", b'{"total": 1}')]


def test_a_scenario_whose_files_fit_goes_through_the_option_file(files):
    given = {"odd": {"name": "a/b.png"}, "typed": {"media_type": "text/html"}, "plain": {}}
    scenarios = {
        name: Scenario(input="Hi", files=[{"name": "a.txt", "text": "a", **keys}])
        for name, keys in given.items()
    }
    scenarios = {"first": Scenario(input="Hi"), **scenarios}
    ended = dict.fromkeys(scenarios, Observation("source", {"stop_reason": "completed"}))

    cases = single_out(files.spec, cases_of(files.spec, scenarios, ()), ended)

    assert [case.name for case in cases if case.alone] == ["plain"]


def test_a_binary_body_is_compared_by_byte_and_shown_readably():
    sent = Received("PUT", "/", {}, {}, "é\\x89".encode() + b"\x00\x89\r\n")
    changed = replace(sent, body=sent.body.replace(b"\x89", b"\xef\xbf\xbd"))
    runs = [Observation("node api", {}, {"1.tool.a.1": [each]}) for each in (sent, changed)]

    problem = first_difference(*runs)

    assert problem.message.endswith("its body (12 bytes for 10, and first at byte 8).")
    assert problem.sides.expected.endswith("é\\x5cx89\\x00\\x89\r\n")


def test_the_content_type_of_a_body_with_files_is_compared(files):
    name = "sent-as-multipart-and-raw"
    [verdict] = run_from_source(
        files, load_scenarios(files.spec, files.folder / "scenarios" / f"{name}.yaml")
    )

    requests = verdict.reference.requests
    assert "boundary=" in requests["2.tool.upload.1"][0].declared["content-type"]
    assert requests["3.tool.store.1"][0].declared["content-type"] == "image/png"


def test_a_wrong_file_or_state_is_not_as_expected():
    other = {"name": "a", "data": base64.b64encode(PIXEL[:-1] + b"\xff").decode()}
    keys = {
        "state": {},
        "files": [{"name": "a.csv", "text": "a"}],
        "tools": {
            "publish": {"file": str(WORKFLOWS / "files" / "pixel.png")},
            "counted": {"model": [{"say": "One."}]},
        },
        "expect": {
            "state": {"last": "a.csv"},
            "artifacts": [{"media_type": "image/gif", "file": other}],
            "requests": {"3.tool.publish.1": {"file": other}},
        },
    }

    verdict = played(load_snapshot(WORKFLOWS / "files-graph"), keys)

    assert [each.message.removesuffix(" is not as expected.") for each in verdict.problems] == [
        "state",
        "The type of artifact 1",
        "The content of artifact 1",
        "The body of step 3.tool.publish.1",
    ]


def test_a_function_without_a_reply_fails_the_scenario(hosted):
    verdict = played(hosted, {"model": [{"call": {"scan": {}}}, {"say": "No."}]})

    assert [each.message for each in verdict.problems] == [
        "The run asked for tools.scan, which the scenario lacks."
    ]


@pytest.mark.parametrize(
    "folder",
    [WORKFLOWS / "files", WORKFLOWS / "host-functions", Path(__file__).with_name("explored-files")],
    ids=lambda path: path.name,
)
def test_generated_runs_get_through_every_tool_and_port(folder):
    frozen = load_snapshot(folder)
    scenarios = generate(frozen)

    verdicts = run_from_source(frozen, scenarios, scripted=scenarios)

    assert {each.name: each.problems for each in verdicts if each.problems} == {}
    covered = coverage(frozen.spec, verdicts)
    assert [each for each in covered.unreached("tools") if each.state != "invalid"] == []
    assert covered.unreached("ports") == covered.unreached("guards") == []
    assert any("artifacts" in each.reference.result for each in verdicts)


@pytest.fixture
def record(tmp_path, monkeypatch):
    """Records a run whose model and services behave as `world` says, and loads what was saved."""
    # Loading the functions changes these for the rest of a command's process.
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(frozen, world, *options):
        scenario = Scenario.model_validate({"input": "Hi", **world})
        out = tmp_path / "scenarios" / "run.yaml"
        with MockServer(frozen.spec) as mock, mock.play(scenario):
            for name, value in mock.variables(scenario).items():
                monkeypatch.setenv(name, value)
            arguments = ["record", str(frozen.folder), "Hi", "--out", str(out), *options]
            finished = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert finished.exit_code == 0, finished.output
        saved = load_scenarios(frozen.spec, out.parent)
        [verdict] = run_from_source(frozen, saved)
        assert verdict.problems == []
        return saved["run"]

    return run


def test_a_recording_keeps_what_host_functions_return_and_raise(hosted, record, tmp_path):
    (tmp_path / "functions.py").write_text(FUNCTIONS, encoding="utf-8")
    calls = [{"find-customer": {"email": each}} for each in ("kim", "nobody")]
    world = {"model": [{"call": [*calls, {"scan": {}}, {"receipts": {}}]}, {"say": "Done."}]}

    scenario = record(hosted, world, "--tools", str(tmp_path / "functions.py"))

    found, raised = scenario.tools["find-customer"]
    assert found.json_body == {"id": 2**70, "password": "[secret]"}
    assert raised.error == "No $${SUCH} customer"
    # It is larger than a scenario may be, and so lies beside it.
    assert len(scenario.tools["scan"][0].file.content()) == 3_000_004
    [receipts] = scenario.tools["receipts"]
    assert (receipts.json_body, receipts.file.text) == ([7, {"file": 1}], "$${PRICE} [secret]\r\n")
    assert [each.title for each in scenario.expect.artifacts] == ["a.txt"]


def test_a_recording_keeps_given_files_and_binary_replies(files, record):
    given = [WORKFLOWS / "files" / name for name in ("pixel.png", "notes.txt")]
    reply = {"status": 201, "file": {"name": "도표.gif", "data": "R0lGODlhAP8="}}
    world = {"model": [{"call": {"chart": {}}}, {"say": "Done."}], "tools": {"chart": reply}}

    scenario = record(files, world, *(f"--file={path}" for path in given))

    assert [(each.name, each.content()) for each in scenario.files] == [
        (path.name, path.read_bytes()) for path in given
    ]
    [chart] = scenario.tools["chart"]
    assert (chart.status, chart.file.name, chart.file.data) == (201, "도표.gif", "R0lGODlhAP8=")
