"""The cases that a data set gives in each format, and the messages for those that it cannot."""

import datetime
import io
import json
import zipfile

import openpyxl
import pytest
import xlsxwriter

from twincast.diagnostics import WorkflowError
from twincast.evaluate.case import Case
from twincast.evaluate.dataset import read_cases
from twincast.snapshot import load_snapshot

MODEL = 'model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}\nprompt: Help.\n'
HTTP = '{description: D, http: {method: GET, url: "https://shop.example/x"}}'
SOURCES = {
    "text": f"""files: {{accept: [.txt], max: 2}}
tools:
  get_order: {HTTP}
  check: {{workflow: inner.yaml}}
judge: {{criteria: {{brief: {{matches: a}}}}}}
""",
    "inner": f"tools: {{refund: {HTTP}}}\n",
    "old": f"tools: {{dropped: {HTTP}}}\n",
    "json": """input_schema:
  type: object
  required: [city]
  properties:
    city: {type: string}
    days: {type: number}
    zips: {type: array, items: {type: string}}
output_schema: {type: object, required: [hot], properties: {hot: {type: boolean}}}
""",
}
CASES = [
    {"id": "a", "input": "Hi, 세계;\nbye", "expected": "1.10"},
    {"id": "2", "input": "42"},
]
CSV = 'id,input,expected\na,"Hi, 세계;\nbye",1.10\n,42,\n'
ROWS = [["id", "input", "expected"], ["a", "Hi, 세계;\nbye", "1.10"], [None, 42]]
LINES = '{"id": "a", "input": "Hi, 세계;\\nbye", "expected": 1.10}\n{"input": 42, "id": null}\n'
ARRAY = "[\n" + LINES.replace("}\n{", "},\n{") + "]"
YAML = '- {id: a, input: "Hi, 세계;\\nbye", expected: 1.10, note: [x]}\n- input: 42\n'
POLITE = {"name": "polite", "kind": "rubric", "rubric": "Is kind."}


def xlsx(*sheets, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    edit(book.active)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_shared_texts(rows):
    """As Excel saves them: in one list, which the cells refer to."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def formatted(**codes):
    def edit(sheet):
        for place, code in codes.items():
            sheet[place].number_format = code

    return edit


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


@pytest.fixture(scope="module")
def workflows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workflows")
    for name, text in SOURCES.items():
        head = f"twincast: 1\nname: {name}-flow\nversion: 1.0.0\ndescription: D\n"
        (folder / f"{name}.yaml").write_text(head + MODEL + text)
    return {name: load_snapshot(folder / f"{name}.yaml") for name in SOURCES}


@pytest.fixture
def read(workflows, tmp_path):
    """Gives the keys that each case was given. `read.warnings` has the warnings."""

    def read(suffix, content, workflow="text"):
        for name, text in (("a.txt", "A"), ("b, c.txt", "B"), ("a.pdf", "%PDF-")):
            (tmp_path / name).write_text(text)
        (tmp_path / "rule.py").write_text("def main(output, input):\n    return True\n")
        path = tmp_path / f"cases.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = read_cases(path, workflows[workflow], workflows["old"].spec, read.warnings.extend)
        cases = []
        for case in found:
            stored = case.model_dump_json(by_alias=True, exclude_unset=True)
            assert Case.model_validate_json(stored) == case
            cases.append(json.loads(stored))
            read.lines.append(cases[-1].pop("line"))
        return cases

    read.warnings, read.lines = [], []
    return read


@pytest.mark.parametrize(
    ("suffix", "content", "lines"),
    [
        ("csv", CSV, [2, 4]),
        ("CSV", "\ufeff" + CSV.replace("\n", "\r\n"), [2, 4]),
        ("txt", 'id\tinput\texpected\na\t"Hi, 세계;\nbye"\t1.10\n\t42'.encode("utf-16"), [2, 4]),
        ("csv", 'sep=;\n ID ;Input;EXPECTED\na;"Hi, 세계;\nbye";="1.10"\n;42\n', [3, 5]),
        (
            "csv",
            'Input\nBy: me, now\n\n,id,input,,expected,\n,a,"Hi, 세계;\nbye",,1.10,\n,,,\n,,42',
            [5, 8],
        ),
        ("csv", CSV.replace(",42", "id,input,expected\n,42"), [2, 5]),
        ("xlsx", xlsx(ROWS), [2, 3]),
        ("xlsx", with_shared_texts(ROWS), [2, 3]),
        ("xlsx", xlsx([], [["Our cases"], [], *([None, *row] for row in ROWS)]), [4, 5]),
        ("jsonl", LINES, [1, 2]),
        ("jsonl", "\ufeff\r\n" + LINES.replace("\n", "\r\n \r\n"), [2, 4]),
        ("jsonl", "\n" + ARRAY, [3, 4]),
        ("json", LINES, [1, 2]),
        ("json", ARRAY, [2, 3]),
        ("json", f'{{"note": "[",\n"cases": {ARRAY}}}', [3, 4]),
        ("yaml", YAML, [1, 2]),
        ("yml", "cases:\n" + YAML, [2, 3]),
        ("yaml", YAML.replace("- ", "---\n"), [2, 4]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 6 else "",
)
def test_every_way_to_save_a_data_set_gives_the_same_cases(read, suffix, content, lines):
    assert read(suffix, content) == CASES
    assert (read.lines, read.warnings) == (lines, [])


@pytest.mark.parametrize(
    ("suffix", "content", "keys"),
    [
        ("csv", "input\nHello, you; all\n", {"input": "Hello, you; all"}),
        ("csv", 'input\n"{a: ""b""}"\n', {"input": '{a: "b"}'}),
        ("jsonl", '{"input": "a\u2028b\\ud83d"}', {"input": "a\u2028b\ufffd"}),
        ("yaml", "- {input: TRUE, expected: no}", {"input": "TRUE", "expected": "no"}),
        ("csv", "input,now\nx,2026-03-01 09:30+09:00", {"now": "2026-03-01T00:30:00Z"}),
        ("yaml", "- {input: x, expected: {a: 1}}", {"expected": {"a": 1}}),
        ("csv", "```csv\ninput\nx\n```\n", {"input": "x"}),
        ("csv", "| id | input |\n|---|:--|\n| a | x |\n", {"id": "a", "input": "x"}),
        ("json", '```json\n[{"input": "x"}]\n```\n', {"input": "x"}),
        ("yaml", "```yaml\n- input: |\n    ```\n```\n", {"input": "```\n"}),
        ("csv", "Input\ninput,note\nx,y", {"input": "x"}),
        ("csv", "input,approve,caller\nx,TRUE,007", {"approve": True, "caller": "007"}),
        ("csv", 'input,approve\nx,"yes, no"', {"approve": [True, False]}),
        (
            "csv",
            'input,Expect.Tools Used\nx,"get_order, check/refund; dropped"',
            {
                "expect": {
                    "tools_used": [
                        {"name": name} for name in ("get_order", "check/refund", "dropped")
                    ]
                }
            },
        ),
        (
            "csv",
            'input,expect,expect.criteria.brief\nx,"stop_reason: completed",true',
            {"expect": {"stop_reason": "completed", "criteria": {"brief": True}}},
        ),
        (
            "csv",
            'input,files\nx,"a.txt\n.\\b, c.txt"',
            {"files": [{"name": "a.txt", "data": "QQ=="}, {"name": "b, c.txt", "data": "Qg=="}]},
        ),
        (
            "csv",
            'input,history\nx,"- role: user\n  content: 1.10"',
            {"history": [{"role": "user", "content": "1.10"}]},
        ),
        (
            "csv",
            'input,tools.refund.json,Tools.Dropped.Text\nx,"{""n"": 12345678901234567890123}",[1',
            {
                "tools": {
                    "refund": {"json": {"n": 12345678901234567890123}},
                    "dropped": {"text": "[1"},
                }
            },
        ),
        (
            "yaml",
            "- {input: x, tools: {check: {tools: {refund: [{file: a.txt}, {fault: RESET}]}}}}",
            {
                "tools": {
                    "check": {
                        "tools": {
                            "refund": [
                                {"file": {"name": "a.txt", "media_type": "", "data": "QQ=="}},
                                {"fault": "reset"},
                            ]
                        }
                    }
                }
            },
        ),
        ("yaml", "- {input: 1, expect: {stop_reason: invalid_input}}", {"input": 1}),
        (
            "xlsx",
            xlsx(
                [
                    ["input", "expected", "caller", "now"],
                    [0.5, datetime.date(2026, 1, 2), True, datetime.datetime(2026, 1, 2, 9, 30)],
                ],
                edit=formatted(A2="0.0%", B2="d mmm yyyy"),
            ),
            {
                "input": "50.0%",
                "expected": "2 Jan 2026",
                "caller": "TRUE",
                "now": "2026-01-02T09:30:00Z",
            },
        ),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_value_is_read_as_it_was_meant(read, suffix, content, keys):
    [case] = read(suffix, content)
    assert {key: case.get(key) for key in keys} == keys


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (
            "csv",
            'input,expected\n"{city: \'1\', days: 1200, zips: [\'01\', \'2\']}","{""hot"": true}"',
        ),
        ("csv", 'Input.City,input.days,input.zips,expected.hot\n1,1200,"01, 2",TRUE'),
        (
            "xlsx",
            xlsx(
                [
                    ["input.city", "input.days", "input.zips", "expected.hot"],
                    [1, 1200, "01\n2", True],
                ],
                edit=formatted(B2="#,##0"),
            ),
        ),
    ],
    ids=["whole", "dotted", "xlsx"],
)
def test_the_schemas_say_which_cells_are_text(read, suffix, content):
    given = {"city": "1", "days": 1200, "zips": ["01", "2"]}
    assert read(suffix, content, "json") == [{"id": "1", "input": given, "expected": {"hot": True}}]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", "input.city,input.days\nSeoul,1.234"),
        ("csv", "input.city;input.days\nSeoul;1,2340"),
        ("xlsx", xlsx([["input.city", "input.days"], ["Seoul", 1.234]], edit=formatted(B2="0.0"))),
    ],
    ids=["point", "comma", "rounded"],
)
def test_a_number_is_read_whole(read, suffix, content):
    [case] = read(suffix, content, "json")
    assert case["input"]["days"] == 1.234


def test_a_cell_merged_over_rows_counts_for_each(read):
    rows = [["input", "expected"], ["a", "same"], ["b"], ["c"]]
    cases = read("xlsx", xlsx(rows, edit=lambda sheet: sheet.merge_cells("B2:B3")))
    assert [case.get("expected") for case in cases] == ["same", "same", None]


@pytest.mark.parametrize(
    ("suffix", "content", "criteria"),
    [
        ("csv", "input,criteria\nx,Tone: kind", [{"name": "rubric", "rubric": "Tone: kind"}]),
        ("csv", "input,criteria\nx,polite: {rubric: Is kind.}", [POLITE]),
        ("csv", "input,criteria.a.used_tool\nx,check/refund", [{"tool": "check/refund"}]),
        ("csv", "input,criteria.polite\nx,Is kind.", [POLITE]),
        (
            "csv",
            "input,criteria.polite.Rubric,criteria.id.matches,criteria\nx,Is kind.,[A-Z]{2},Short.",
            [{"rubric": "Short."}, POLITE, {"name": "id", "pattern": "[A-Z]{2}"}],
        ),
        (
            "yaml",
            "criteria: {polite: {rubric: Other.}, asked: {used_tool: refund}}\n"
            "cases: [{input: x, criteria: {polite: {rubric: Is kind.}}}]",
            [POLITE, {"tool": "refund"}],
        ),
        (
            "yaml",
            "- input: x\n  criteria: {a: {rubric: Kind.}, b: {rubric: Short., required: false}}",
            [{"required": True}, {"required": False}],
        ),
        ("csv", "input,criteria.rule.python\nx,{file: rule.py}", [{"kind": "python"}]),
    ],
)
def test_criteria_are_frozen_as_a_judges(read, suffix, content, criteria):
    [case] = read(suffix, content)
    pairs = zip(case["criteria"], criteria, strict=True)
    assert [{key: frozen[key] for key in wanted} for frozen, wanted in pairs] == criteria


def case(**keys):
    return "\n" + json.dumps({"id": "k", "input": "x", **keys})


MISTAKES = [
    ("csv", "", 1, "empty-file", "no cases"),
    ("csv", "input,expected\n,\n", 1, "empty-file", "no cases"),
    ("yaml", "# later\n", 1, "empty-file", "no cases"),
    ("csv", "Title\ninput,expcted\nx,y", 2, "unknown-column", "Rename it to `expected`"),
    ("csv", "Question\nx", 1, "unknown-column", "Rename it to `input`"),
    ("csv", "input;Expected Output\nx;y", 1, "unknown-column", "Rename it to `expected`"),
    ("csv", "input,tools_used\nx,y", 1, "unknown-column", "`expect.tools_used`"),
    ("csv", "질문;답\nx;y", 1, "missing-key", "seems to be `질문`, `답`"),
    ("csv", "input,Input\nx,y", 1, "duplicate-key", "Two columns"),
    ("csv", 'input,id\n"a\nb",1\nHi, you,2', 4, "invalid-record", "In row 3: The row has 3 cells"),
    ("csv", 'input,id\n"a,1\nb,2\n', 2, "invalid-record", "not closed"),
    ("csv", "id,input\nk,\n", 2, "missing-key", "In row 2, case `k`: `input` is missing"),
    ("csv", "id,input\n2,x\n,y", 3, "duplicate-id", "line 2 has the id `2`"),
    ("csv", "input,expect\nx,{stop_reason: [}", 2, "yaml-syntax", "neither JSON nor YAML"),
    ("csv", "input,criteria\nx,{“a”: {“rubric”: “b”}}", 2, "odd-character", "curly"),
    ("csv", "input,criteria\nx,matches: y", 2, "unknown-kind", "has no name"),
    ("csv", "input,state,state.a\nx,a: 1,2", 2, "conflicting-keys", "Another column"),
    ("csv", "input\nx\n가".encode("cp949"), 3, "not-utf-8", "CSV UTF-8"),
    ("csv", xlsx(ROWS), 1, "wrong-extension", "Rename it to end in .xlsx"),
    ("ods", "", 1, "wrong-extension", "Save it as .xlsx"),
    ("md", "", 1, "wrong-extension", ".jsonl"),
    ("xlsx", CSV, 1, "unreadable-file", "not in the Excel format"),
    ("xlsx", archive("xl/workbook.xml", "<"), 1, "unreadable-file", "damaged"),
    ("xlsx", xlsx(ROWS, ROWS), 1, "several-sheets", '"Sheet", "Sheet1"'),
    ("xlsx", xlsx([["input", "expected"], ["x", "=A2"]]), 2, "invalid-record", "without its value"),
    ("xlsx", xlsx([["input", "expected"], ["x", "#N/A"]]), 2, "invalid-record", "error #N/A"),
    ("jsonl", '{"input": "x"}\n{"input": "x",}', 2, "invalid-record", "not valid JSON at column"),
    ("jsonl", '\n{"input": "x", "input": "y"}', 2, "duplicate-key", "`input` is there twice"),
    ("jsonl", '{"input": "x", "expected": NaN}', 1, "invalid-record", "NaN is not a number"),
    ("jsonl", '{"input": ' + "[" * 5000, 1, "too-deep", "nested"),
    ("jsonl", '"x"', 1, "wrong-type", "must be a mapping"),
    ("json", '[\n{"input": "x"}\n{"input": "y"}]', 3, "invalid-record", "not valid JSON"),
    ("yaml", "tests:\n- input: x", 1, "unknown-key", "Rename it to `cases`"),
    ("yaml", "cases: [{input: x}]\ncritera: {}", 2, "unknown-key", "Did you mean `criteria`"),
    ("yaml", "- id: k\n  input: x\n  answer: y", 3, "unknown-key", "Rename it to `expected`"),
    (
        "yaml",
        "criteria:\n  a: {matches: (}\ncases: [{input: x}, {input: y}]",
        2,
        "invalid-pattern",
        "",
    ),
    ("jsonl", case(topic="x"), 2, "unknown-key", "In case `k`: `topic` is not a known key"),
    ("jsonl", case(now="2026-02-30"), 2, "invalid-value", "2026-01-31"),
    ("jsonl", case(input={"a": 1}), 2, "refused-case", "refuses `input`"),
    ("jsonl", case(input="x" * 2**21), 2, "refused-case", "bytes"),
    ("jsonl", case(files=["a.pdf"]), 2, "refused-case", "refuses `files`"),
    ("jsonl", case(files=["b.txt"]), 2, "invalid-value", "the data set's folder"),
    ("jsonl", case(state={"a": 1}), 2, "invalid-value", "keeps no state"),
    ("jsonl", case(history=[{"role": "system", "content": "x"}]), 2, "invalid-value", "'user'"),
    (
        "jsonl",
        case(expected="y", expect={"stop_reason": "policy_blocked"}),
        2,
        "conflicting-keys",
        "no answer",
    ),
    (
        "jsonl",
        case(expect={"requests": {"1.model.1": {"attempts": 2}}}),
        2,
        "invalid-value",
        "count attempts",
    ),
    ("jsonl", case(expected=None), 2, "impossible-output", "No answer can equal `expected`"),
    ("jsonl", case(expect={"tools_used": ["get_ordr"]}), 2, "unknown-tool", "`get_order`?"),
    ("jsonl", case(expect={"criteria": {"breif": True}}), 2, "unknown-criterion", "`brief`?"),
    ("jsonl", case(criteria={"a": {"used_tool": "refnd"}}), 2, "unknown-tool", "`refund`?"),
    ("jsonl", case(criteria={"a": {"python": "x = 1\n\n\n("}}), 2, "code-syntax", "parse"),
    ("jsonl", case(tools={"droped": {}}), 2, "unknown-tool", "`dropped`?"),
    ("jsonl", case(tools={"check": {"json": 1}}), 2, "not-a-service", "is a workflow"),
    ("jsonl", case(tools={"refund": {"before": [{}]}}), 2, "not-playable", "`tools.refund.before`"),
    ("jsonl", case(tools={"refund": {"fault": "cancel"}}), 2, "not-playable", "`reset` or `stall`"),
]


@pytest.mark.parametrize(
    ("suffix", "content", "line", "code", "words"), MISTAKES, ids=[each[4] for each in MISTAKES]
)
def test_a_mistake_is_named_with_its_line(read, suffix, content, line, code, words):
    with pytest.raises(WorkflowError) as raised:
        read(suffix, content)
    [mistake] = raised.value.diagnostics
    assert (mistake.file.endswith(f"cases.{suffix}"), mistake.line, mistake.code) == (
        True,
        line,
        code,
    )
    assert words in str(mistake)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("city,expected.hot\nSeoul,true", "Rename it to `input.city`"),
        ("input.city,input.days\nSeoul,many", "/days"),
        ("input.city,input.dayz\nSeoul,1", "Did you mean `input.days`"),
        ("input.city;input.days\nSeoul;1.234", "In 1.234, a mark may be"),
        ('input.city,input.days\nSeoul,"1,234"', "In 1,234, a mark may be"),
        ("input.city;input.days\nSeoul;1.234,5", "In 1.234,5, a mark may be"),
        ("input.city,expected.hot\nSeoul,very", "No answer can equal"),
    ],
)
def test_a_table_must_fit_the_schemas(read, content, words):
    with pytest.raises(WorkflowError, match=words):
        read("csv", content, "json")


def test_the_mistakes_of_all_rows_come_together_and_are_capped(read):
    with pytest.raises(WorkflowError) as raised:
        read("csv", "input,criteria.a.matches\n" + "x,(\nx,y\n" * 40)
    *shown, rest = raised.value.diagnostics
    assert [each.line for each in shown] == list(range(2, 62, 2))
    assert rest.cause == "There are 40 errors, and 10 of them are not shown."
    assert len(read.lines) == 40


@pytest.mark.parametrize(
    ("suffix", "content", "words"),
    [
        ("csv", "No,input,status,Notes,note.x\n1,a,b,c,d\n2,a,b,c,d", "`No`, `status`, `Notes`."),
        ("csv", ",input\n0,a\n1,a", "Column 1 has no name"),
        ("xlsx", xlsx([["Read me"]], [["input"], ["a"], ["a"]]), 'not read: "Sheet"'),
        ("yaml", "- input: a #1001 is late\n- input: a", "#"),
    ],
    ids=["columns", "nameless", "sheet", "comment"],
)
def test_what_is_not_read_gives_one_warning(read, suffix, content, words):
    assert read(suffix, content) == [{"id": "1", "input": "a"}, {"id": "2", "input": "a"}]
    [warning] = read.warnings
    assert words in warning.cause


@pytest.mark.parametrize(
    ("suffix", "head", "row"),
    [("csv", "input,note\n", "{},n\n"), ("jsonl", "", '{{"input": "{}"}}\n')],
)
def test_the_end_of_a_long_file_is_read_only_when_it_is_reached(
    workflows, tmp_path, suffix, head, row
):
    path = tmp_path / f"cases.{suffix}"
    start = head + row.format("x" * 1000) * 1000
    path.write_text(start + row.format("early"))
    cases = read_cases(path, workflows["text"], None, print)
    next(cases)
    path.write_text(start + row.format("later"))
    assert [case.input for case in cases][999:] == ["later"]


def test_yaml_may_be_larger_than_a_workflow(read):
    shared = f"- {{input: x, note: &long {'x' * 10_000}}}\n"
    assert len(read("yaml", shared + "- {input: x, note: *long}\n" * 299)) == 300
