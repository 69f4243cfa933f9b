"""The cases that a data set gives in each format."""

import datetime
import io

import pytest
import xlsxwriter
from support.datasets import CSV, ROWS, xlsx

from twincast.evaluate.dataset import read_cases

CASES = [
    {"id": "a", "input": "Hi, 세계;\nbye", "expected": "1.10"},
    {"id": "2", "input": "42"},
]
LINES = '{"id": "a", "input": "Hi, 세계;\\nbye", "expected": 1.10}\n{"input": 42, "id": null}\n'
ARRAY = "[\n" + LINES.replace("}\n{", "},\n{") + "]"
YAML = '- {id: a, input: "Hi, 세계;\\nbye", expected: 1.10, note: [x]}\n- input: 42\n'
POLITE = {"name": "polite", "kind": "rubric", "rubric": "Is kind."}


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
