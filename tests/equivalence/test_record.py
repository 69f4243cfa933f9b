"""`twincast record`, against loopback servers that stand for a user's model and services."""

import json
import os
from pathlib import Path

import pytest
from support.loopback import closed_address
from support.packages import installed_packages
from typer.testing import CliRunner

import twincast_runtime.serve.cli.run
from twincast.cli import app
from twincast.snapshot import load_snapshot
from twincast.verify.mock.server import MockServer
from twincast.verify.record.credentials import Credentials
from twincast.verify.run.runner import run_from_source, verify_installed
from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios

WORKFLOW = Path(__file__).with_name("recorded")
SECRETS = {"LLM_KEY": "hunter2", "ORDERS_TOKEN": "tok/live+9f8e7d6c"}
ASK_FOR_ORDER = {"call": {"get_order": {"id": "A-1"}}}
MANUAL = {"text": "Plug it in.", "source": "lamp.pdf"}
EVERY_KIND = {
    "input": "주문 A-1?",
    "now": "2031-02-03T04:05:06Z",
    "model": [
        {
            "call": [
                {"get_order": {"id": "A-1"}},
                {"get_order": {"id": "A-2"}},
                {"get_order": "{broken"},
                {"fetch": {"url": "http://unlisted.invalid/"}},
                {"policies": {"query": "refund"}},
                {"manuals": {"query": "lamp"}},
                {"headers": {}},
                {"review": {"input": "A-1"}},
            ]
        },
        {"say": "Soon.", "usage": {"input_tokens": 321, "output_tokens": 7}},
        {"say": "It costs $${PRICE}.\nYour session is 4b1d-77aa-90ce."},
    ],
    "judge": [{"polite": 0.1, "feedback": "Say more, ${LLM_KEY}."}, {"polite": 0.9}],
    "tools": {
        "get_order": [
            {"json": {"id": 2**70, "echo": "${ORDERS_TOKEN}", "session_token": "4b1d-77aa-90ce"}},
            {"status": 404, "text": "No such order.\f"},
        ],
        "manuals": {
            "embed": [0.25, -1e-7],
            "json": {"result": {"points": [{"score": 0.5, "payload": MANUAL}]}},
        },
        "headers": {"json": {"region": "eu"}},
        "review": {"model": [{"say": "Fine."}]},
    },
}


@pytest.fixture(scope="module")
def frozen():
    return load_snapshot(WORKFLOW)


@pytest.fixture
def record(frozen, tmp_path, monkeypatch):
    """Records a run whose world behaves as `world` says. `moved` sends some tools elsewhere."""

    def run(world, *options, out=tmp_path / "run.yaml", workflow=WORKFLOW, moved=""):
        scenario = Scenario.model_validate({"input": "Hi", "env": SECRETS, **world})
        with MockServer(frozen.spec) as mock, mock.play(scenario):
            variables = mock.variables(scenario, scripted=True)
            variables["TWINCAST_REROUTE"] += f",{moved}"
            del variables["REGION"]
            for name, value in variables.items():
                monkeypatch.setenv(name, value)
            place = ["--out", str(out)] if out else []
            arguments = ["record", str(workflow), scenario.input, *place, *options]
            return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def played_again(frozen, path):
    [verdict] = run_from_source(frozen, load_scenarios(frozen.spec, path))
    assert verdict.problems == []
    return verdict.reference.result


def test_a_run_with_every_kind_of_tool_passes_on_both_packages(record, frozen, tmp_path):
    finished = record(EVERY_KIND, "--json", "--caller", "ops")

    assert finished.exit_code == 0, finished.stderr
    live = json.loads(finished.stdout)
    text = (tmp_path / "run.yaml").read_text(encoding="utf-8")
    for value in (*SECRETS.values(), "4b1d-77aa-90ce", "127.0.0.1"):
        assert value not in text
    scenarios = load_scenarios(frozen.spec, tmp_path / "run.yaml")
    scenario = scenarios["run"]
    assert (scenario.now, scenario.caller) == (EVERY_KIND["now"], "ops")
    assert scenario.env == {"REGION": None}
    verdicts = [(reply.all_scores(), reply.feedback) for reply in scenario.judge]
    assert verdicts == [({"polite": 0.1}, "Say more, [secret]."), ({"polite": 0.9}, "")]

    [verdict] = verify_installed(frozen, installed_packages(WORKFLOW).installed, scenarios)

    assert verdict.problems == []
    result = verdict.reference.result
    statuses = [use["status"] for use in result["tools_used"]]
    assert statuses == ["ok", "error", "invalid", "blocked", "ok", "ok", "ok", "ok"]
    assert result["final_output"] == "It costs ${PRICE}.\nYour session is [secret]."
    for field in ("tools_used", "criteria_applied", "usage"):
        assert result[field] == live[field]


@pytest.mark.parametrize(
    ("world", "stop_reason", "error"),
    [
        ({"model": [{"say": "Cut", "finish": "length"}]}, "model_error", "truncated_reply"),
        ({"model": [{"say": "No", "finish": "content_filter"}]}, "model_error", "refusal"),
        (
            {"model": [{"say": "Hi"}], "judge": [{"finish": "abort"}]},
            "judge_error",
            "provider_error",
        ),
        ({"model": [{"say": "Hi"}], "judge": [{"status": 400}]}, "judge_error", "status"),
        ({"model": [{"say": "Hi"}], "judge": [{"say": "Nice."}]}, "judge_error", "judge_reply"),
        ({"model": [{"say": "Hi"}], "judge": [{"text": "<p>"}]}, "judge_error", "malformed_reply"),
    ],
)
def test_a_run_that_stops_is_recorded_too(record, frozen, tmp_path, world, stop_reason, error):
    assert record(world).exit_code == 1

    result = played_again(frozen, tmp_path / "run.yaml")
    assert (result["stop_reason"], result["error"]["code"]) == (stop_reason, error)


def test_a_paused_turn_and_cached_tokens_are_played_as_they_came(tmp_path, monkeypatch):
    (tmp_path / "workflow.yaml").write_text(
        "twincast: 1\nname: pause\nversion: 1.0.0\ndescription: Pauses.\nprompt: Answer.\n"
        "model: {provider: anthropic, name: claude-opus-5-5, api_key: '${KEY}'}\n"
    )
    frozen, usage = load_snapshot(tmp_path), {"input_tokens": 90, "cached": 50, "cache_write": 30}
    replies = [
        {"think": "Hm.", "say": "So", "finish": "pause_turn"},
        {"say": "on.", "usage": usage},
    ]
    world = Scenario.model_validate({"input": "When?", "model": replies})
    with MockServer(frozen.spec) as mock, mock.play(world):
        for name, value in mock.variables(world).items():
            monkeypatch.setenv(name, value)
        assert CliRunner().invoke(app, ["record", str(tmp_path), "When?"]).exit_code == 0

    scenarios = load_scenarios(frozen.spec, tmp_path / "scenarios")
    [verdict] = run_from_source(frozen, scenarios)

    paused, last = scenarios[verdict.name].model
    assert (paused.finish, paused.think, last.usage) == ("pause_turn", None, world.model[1].usage)
    assert (verdict.problems, verdict.refused) == ([], [])
    assert verdict.reference.result["final_output"] == "Soon."


def test_a_persons_answers_are_recorded(record, frozen, tmp_path, monkeypatch):
    answers = iter([False, True])
    monkeypatch.setattr(
        twincast_runtime.serve.cli.run, "approver", lambda *_: lambda request: next(answers)
    )
    model = [{"call": [{"refund": {}}, {"refund": {}}]}, {"say": "Done."}]

    finished = record({"model": model, "judge": [{"polite": 1}], "tools": {"refund": {}}})

    assert finished.exit_code == 0, finished.stderr
    used = played_again(frozen, tmp_path / "run.yaml")["tools_used"]
    assert [use["status"] for use in used] == ["blocked", "ok"]


def test_a_pause_after_an_answer_is_not_saved_as_a_denial(record, tmp_path, monkeypatch):
    answers = iter([True, None])
    monkeypatch.setattr(
        twincast_runtime.serve.cli.run, "approver", lambda *_: lambda request: next(answers)
    )

    finished = record({"model": [{"call": [{"refund": {}}] * 2}], "tools": {"refund": {}}})

    assert finished.exit_code == 1
    assert "answers all of a run's approvals or none" in finished.stderr
    assert list(tmp_path.glob("run.*")) == []


def test_a_service_that_was_down_is_named_and_still_fails(record, frozen, tmp_path):
    model = [{"call": {"manuals": {"query": "lamp"}}}, {"say": "Sorry."}]

    with closed_address() as address:
        finished = record(
            {"model": model, "judge": [{"polite": 1}]}, moved=f"manuals=http://{address}"
        )

    assert "met the fault unreachable, which the scenario plays as HTTP 502" in finished.stderr
    used = played_again(frozen, tmp_path / "run.yaml")["tools_used"]
    assert used == [{"name": "manuals", "status": "error"}]


def test_a_run_that_cannot_be_played_again_is_only_a_draft(record, tmp_path):
    world = {"model": [ASK_FOR_ORDER, {"say": "Sorry."}], "judge": [{"polite": 1}]}

    with closed_address() as address:
        finished = record(world, moved=f"get_order=http://{address}")

    assert finished.exit_code == 1
    assert "address_local" in finished.stderr
    assert "tools_used is not as expected" in finished.stderr
    assert os.listdir(tmp_path) == ["run.yaml.draft"]


def test_nothing_is_saved_when_no_request_succeeds(record, tmp_path):
    finished = record({"model": [{"status": 401}]})

    assert (finished.exit_code, os.listdir(tmp_path)) == (1, [])
    assert "Nothing was saved" in finished.stderr


def test_no_file_is_replaced(record, frozen, tmp_path):
    spec = tmp_path / "spec.json"
    spec.write_text(frozen.text, encoding="utf-8")
    world = {"input": "Where is ../A-1?", "model": [{"say": "Here."}], "judge": [{"polite": 1}]}

    codes = [record(world, workflow=spec, out=None).exit_code for _ in range(2)]
    refused = record(world, out=tmp_path / "scenarios" / "recorded-where-is-a-1.yaml")

    assert [*codes, refused.exit_code] == [0, 0, 2]
    assert sorted(os.listdir(tmp_path / "scenarios")) == [
        "recorded-where-is-a-1-2.yaml",
        "recorded-where-is-a-1.yaml",
    ]


@pytest.mark.parametrize(
    ("content", "cleaned"),
    [
        ("secret, secretary, [secret]", "[secret], secretary, [secret]"),
        ({"secret": 1}, {"secret": 1}),
        (['{"password": "p@ss w0rd"}', "p%40ss+w0rd"], ['{"password": "[secret]"}', "[secret]"]),
        ({"next_token": "page-two-of-nine"}, {"next_token": "page-two-of-nine"}),
        ("key sk-" + "a1" * 12, "key [hidden]"),
        ("-----BEGIN PRIVATE KEY-----\nMII\n-----END PRIVATE KEY-----.", "[secret]."),
    ],
)
def test_credentials_go_and_other_text_stays(content, cleaned):
    assert Credentials(["secret", "a"], content).remove(content) == cleaned
