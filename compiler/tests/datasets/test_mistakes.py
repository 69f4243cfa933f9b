"""The messages for a data set that cannot be read, or that does not fit its workflow."""

import io
import zipfile

import pytest
from support.datasets import CSV, ROWS, case, xlsx

from twincast.diagnostics import WorkflowError


def archive(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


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
