"""What the compiler decides for a report, and how the frozen rules treat titles and payloads."""

import json
import runpy
from pathlib import Path

import pytest

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario

AGENT = {
    "twincast": 1,
    "name": "desk",
    "version": "1.0.0",
    "model": {"provider": "openai-compatible", "name": "m", "base_url": "${LLM_URL}"},
    "prompt": "Answer.",
}
QUERY = {"http": {"url": "${DATA_URL}/rows"}}
CONTRACT = "Renders an HTML report from the earlier, already authorised result."


def service(description=CONTRACT, **args):
    http = {"method": "POST", "url": "${DATA_URL}/page"}
    return {"description": description, "args": args or {"reportJson": "string"}, "http": http}


@pytest.fixture
def freeze(tmp_path):
    def frozen(tools, **keys):
        workflow = {**AGENT, "report": {}, "tools": {"query": QUERY, **tools}, **keys}
        (tmp_path / "workflow.yaml").write_text(json.dumps(workflow))
        return load_snapshot(tmp_path)

    return frozen


@pytest.fixture
def refusal(freeze):
    def refused(tools, **keys):
        with pytest.raises(WorkflowError) as raised:
            freeze(tools, **keys)
        [diagnostic] = raised.value.diagnostics
        return diagnostic

    return refused


def offered(spec):
    return [tool["name"] for tool in spec["tools"] if tool["declaration"]]


@pytest.mark.parametrize(
    ("argument", "declared", "description"),
    [
        ("reportJson", "string", CONTRACT),
        ("report_payload", {"type": ["string", "null"]}, "Render previously AUTHORIZED rows."),
        ("P_REPORT_JSON", {"type": "string", "minLength": 9}, "이미 권한이 적용된 결과의 보고서"),
    ],
)
def test_a_renderer_is_recognised_by_its_contract(freeze, argument, declared, description):
    spec = freeze({"x": service(description, **{argument: declared})}).spec
    renderer = spec["agent"]["report"]["renderer"]
    assert (renderer["tool"], renderer["argument"], renderer["named"]) == ("x", argument, False)
    assert offered(spec) == ["query"]


@pytest.mark.parametrize(
    ("tool", "said"),
    [
        (service(question="string"), "No tool is a renderer."),
        (service(reportJson="object"), "No tool is a renderer."),
        (service("Renders an HTML report."), "an earlier result"),
        (service("Mails a report of the previous, unauthorised result."), "being authorised"),
        (service("Stores the earlier, authorised result."), "HTML, reports or rendering"),
        (service("권한이 있는 이미지의 리포트"), "an earlier result"),
    ],
)
def test_a_name_or_half_a_contract_makes_no_renderer(refusal, tool, said):
    diagnostic = refusal({"render_report": tool})
    assert diagnostic.code == "no-renderer"
    assert said in diagnostic.cause


def test_a_named_renderer_needs_no_contract_and_the_others_stay_withheld(freeze):
    tools = {"plain": service("", body="string"), "other": service(), "page": {"render": {}}}
    spec = freeze(tools, report={"renderer": "plain"}).spec
    assert spec["agent"]["report"]["renderer"]["argument"] == "body"
    assert offered(spec) == ["query"]


@pytest.mark.parametrize(
    ("tools", "report", "code"),
    [
        ({"a": service(), "b": {"render": {}}}, {}, "several-renderers"),
        ({"a": service(reportJson="string", userId="string")}, {}, "invalid-renderer"),
        ({"a": service()}, {"renderer": "b"}, "unknown-tool"),
        ({"a": {"render": {}}}, None, "missing-key"),
        ({"query": {"render": {}}}, {}, "no-data-tool"),
    ],
)
def test_a_report_that_could_not_be_made_is_refused(refusal, tools, report, code):
    assert refusal(tools, report=report).code == code


def test_an_agent_is_no_source_of_rows(freeze, tmp_path):
    (tmp_path / "inner.yaml").write_text(json.dumps(AGENT))
    spec = freeze({"inner": {"workflow": "inner.yaml"}, "page": {"render": {}}}).spec
    assert spec["agent"]["report"]["rows"]["sources"] == ["query"]


@pytest.mark.parametrize(
    ("template", "line"),
    [
        ("<script></script>", 1),
        ("<script>__REPORT_DATA__\n__REPORT_DATA__</script>", 2),
        ("<script></script>\n<p>__REPORT_DATA__</p>", 2),
        ('<script data-rows="x __REPORT_DATA__"></script>', 1),
        ("<!-- <script> -->\n__REPORT_DATA__", 2),
        ("<script>\n\nJSON.parse('__REPORT_DATA__')</script>", 3),
    ],
)
def test_a_template_has_its_marker_once_as_a_value_in_a_script(refusal, tmp_path, template, line):
    (tmp_path / "page.html").write_text(template)
    diagnostic = refusal({"page": {"render": {"template": "page.html"}}})
    assert (diagnostic.code, diagnostic.line) == ("invalid-template", line)
    assert diagnostic.file.endswith("page.html")


def test_a_template_is_the_same_however_it_was_saved(freeze, tmp_path):
    digests = set()
    for start, end in ((b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")):
        (tmp_path / "page.html").write_bytes(start + b"<SCRIPT>draw(__REPORT_DATA__)" + end)
        digests.add(freeze({"page": {"render": {"template": "page.html"}}}).digest)
    assert len(digests) == 1


def test_the_default_template_is_made_of_its_sources():
    """To write it again: python tasks/report_page.py"""
    task = runpy.run_path(str(Path(__file__).parents[2] / "tasks" / "report_page.py"))
    assert task["TEMPLATE"].read_text("utf-8") == task["template"]()


@pytest.mark.parametrize(
    ("renderer", "columns", "told"),
    [
        (service(), ["b", "a", "a"], None),
        (service(), ["b", {"field": "A", "total": "none"}], [{}, {"total": "none"}]),
        ({"render": {}}, ["b", "a"], [{}, {}]),
        ({"render": {}}, None, None),
    ],
)
def test_a_renderer_of_ones_own_is_told_of_columns_only_on_request(freeze, renderer, columns, told):
    flow = freeze({"page": renderer}, report={"columns": columns}).spec["agent"]["report"]
    expected = told and [{"field": name, **keys} for name, keys in zip("ba", told, strict=True)]
    assert flow.get("columns") == expected


@pytest.mark.parametrize(
    ("column", "code", "fix"),
    [
        ({"field": "a", "kind": "currency"}, "invalid-value", "'money'"),
        ({"field": "a", "total": "avg"}, "invalid-value", "'mean'"),
        ({"field": "a", "lable": "A"}, "unknown-key", "`label`"),
        ({"label": "A"}, "missing-key", "field:"),
    ],
)
def test_a_mistake_in_a_column_is_told_with_its_fix(refusal, column, code, fix):
    diagnostic = refusal({"page": {"render": {}}}, report={"columns": ["b", column]})
    assert (diagnostic.code, fix in diagnostic.fix) == (code, True)
    assert "report.columns[1]" in diagnostic.cause


def results_of(frozen, cases, **keys):
    scenarios = {
        str(number): Scenario.model_validate(
            {
                "input": "Chart my carriers.",
                "rewrite": [{"say": "Which carriers does E1001 have?"}],
                "model": [{"call": {"query": {}}}, {"say": "These."}],
                "title": [{"say": title}],
                "tools": {"query": {"json": {"rows": rows}}},
                **keys,
            }
        )
        for number, (title, rows) in enumerate(cases)
    }
    return [verdict.reference.result for verdict in run_from_source(frozen, scenarios)]


def test_a_title_keeps_its_scope_and_loses_the_rest(freeze):
    titles = {
        "## **Title:** “E1001's carriers, 2026-Q1”\n": "E1001's carriers, 2026-Q1",
        "E1001 담당 선사 KPI를 HTML로 보여줘": "E1001 담당 선사 KPI",
        "HTML report on the Charter desk": "the Charter desk",
        'Carriers of the "North"': 'Carriers of the "North"',
        "KPIs (weekly): Team 7": "Team 7",
        "KPIs (weekly)": "Query results",
        "Dashboard": "Query results",
        "Which carriers does E1001 have?": "Query results",
        "Here you are:\nTeam 7": "Query results",
        "<h1>Team 7</h1>": "Query results",
        "Team 7 " * 20: "Query results",
    }
    frozen = freeze({"page": {"render": {}}}, report={"category": "KPIs (weekly)"})
    results = results_of(frozen, [(title, [{"a": 1}]) for title in titles])
    assert [result["artifacts"][0]["title"] for result in results] == list(titles.values())


def test_a_title_that_invents_a_name_is_not_used(freeze):
    invented = [
        "Sarah's carriers",
        "Carriers of Sarah",
        "KPIs for Tom Lee, 2026",
        "김철수 팀장의 선사",
    ]
    kept = [
        *("Aster's volume", "KPIs of Aster", "KPIs of Ocean Carriers", "Volume for Ocean freight"),
        *(
            "Overview of Performance",
            "Number of Containers",
            "Volume for March",
            "이영희 담당 선사",
        ),
    ]
    rows = [{"name": "Aster", "manager": "이영희"}]
    cases = [(title, rows) for title in invented + kept]
    results = results_of(freeze({"page": {"render": {}}}), cases, caller="E1001")
    titles = [result["artifacts"][0]["title"] for result in results]
    assert titles == ["Query results"] * len(invented) + kept


def test_the_default_limits_are_the_stated_ones(freeze):
    beyond = [[{"a": 1}] * 5_001, [{"a": "x" * 10_001}], [{"a": "x" * 10_000}] * 210]
    results = results_of(freeze({"page": {"render": {}}}), [("T", r) for r in beyond])
    for result, limit in zip(results, ("5000 items", "10000 char", "2097152"), strict=True):
        assert limit in result["error"]["message"]
