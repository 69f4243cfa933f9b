"""The three forms in which an evaluation is reported."""

import os
import re
import subprocess
import weakref
from html import unescape
from io import StringIO
from xml.etree import ElementTree

import pytest
from support.evaluations import (
    AWKWARD,
    SPENT,
    awkward_case,
    case,
    compared,
    evaluation,
    one_of_each_kind,
    run,
    totals,
)

from twincast.evaluate.report.junit import write_junit
from twincast.evaluate.report.page import write_page
from twincast.evaluate.report.terminal import print_evaluation


@pytest.fixture
def printed(capsys):
    def print_it(made):
        print_evaluation(made)
        return re.sub(" +", " ", capsys.readouterr().out)

    return print_it


def written(write, made):
    file = StringIO()
    write(made, file)
    return file.getvalue()


def junit(made):
    return ElementTree.fromstring(written(write_junit, made).encode())


def endings(root):
    return {each.get("name"): [child.tag for child in each] for each in root.iter("testcase")}


def test_the_terminal_has_the_figures_the_cases_to_look_at_and_the_conclusion(printed):
    output = printed(evaluation(one_of_each_kind(), **compared()))
    expected = [
        "desk on 8 cases of cases.csv, 2 times each",
        "Old 1.0.0 New 1.1.0",
        "Pass rate 80% 70%",
        "29.9% to 92.7%",
        "3 of 5 graded",
        "Outages 2 judge",
        "Blocked runs 1",
        "1,200 in, 80 out",
        "Cost 0.00042",
        "250 ms median, 12.3 s p95",
        "The judge of desk 1.0.0 graded both versions: 2 model calls, 1,280 tokens, cost 0.00042.",
        "broken (1 of 2 passed, 2 of 2 before) polite (score 0.25): No idea.",
        "Expected: Monday | Actual: No idea.",
        "wrong (0 of 1 passed, 0 of 2 before) polite",
        "mended (2 of 2 passed, 1 of 2 before) Before: polite",
        "twincast record 'my desk' --case broken",
        "3 runs: Outage of the judge: It is down.",
        "1 run: The call of `refund` was withheld.",
        "1 case: Not run.",
        "drifted: Step 3.model.2 differs in its body.",
        "wheel, live │ tarball, replayed",
        '{"total": 1.0} │ {"total": 1}',
        "23 of 24 runs replayed equal",
        "too few cases to tell",
        "changed by -10 points (95% interval -45 to +25, p = 0.5): 1 regressed and 1 improved.",
        "This is a note.",
        "The evaluation did not pass. The pass rate is too low.",
    ]
    assert [part for part in expected if part not in output] == []
    places = [output.index(part) for part in expected]
    assert places == sorted(places)


NOTHING_GRADED = totals(graded=0, passed=0, pass_rate=None, interval=None, seconds=None)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (compared(verdict="worse", p_value=1e-9), "p < 0.001"),
        (compared(verdict="worse"), "The new version is worse."),
        (compared(verdict="better", difference=0.1), "The new version is better."),
        (compared(verdict="same", difference=0.0), "the pass rate did not change"),
        (compared(difference=None, interval=None), "none has a grade in both versions"),
        ({**NOTHING_GRADED, "replayed": 0}, "No run was replayed"),
        ({"spent": {**SPENT, "cost": None}}, "no price"),
        ({"pass_rate": 0.9999}, "99.9%"),
    ],
)
def test_the_terminal_and_the_page_word_the_summary_alike(printed, changes, words):
    made = evaluation([case("unreached")], **changes)
    for report in (printed(made), unescape(written(write_page, made))):
        assert words in report
        assert "None" not in report


def test_the_terminal_stays_short_however_much_went_wrong(printed):
    runs = (run(("failed", "outage")[n % 2], f"Request {n}. {'x' * 9000}") for n in range(200))
    output = printed(evaluation([case(str(n), each) for n, each in enumerate(runs)]))
    assert "and 95 more" in output
    assert "97 runs: Outage of the judge: other causes." in output
    assert len(output) < 4000


def test_junit_has_one_test_for_each_case_and_counts_them():
    root = junit(evaluation(one_of_each_kind(), **compared()))
    assert endings(root) == {
        "unreached": ["skipped"],
        "steady": [],
        "mended": [],
        "down": ["error"],
        "writing": ["error"],
        "wrong": ["failure"],
        "drifted": ["failure"],
        "broken": ["failure"],
    }
    for element in (root, root.find("testsuite")):
        counts = [element.get(name) for name in ("tests", "failures", "errors", "skipped")]
        assert counts == ["8", "3", "2", "1"]
    failure = root.find(".//*[@name='broken']/failure")
    assert failure.get("message") == "polite (score 0.25): No idea."
    assert "--- expected\nMonday" in failure.text
    assert "--- tarball, replayed" in root.find(".//*[@name='drifted']/failure").text


@pytest.mark.parametrize(("ok", "added"), [(True, {}), (False, {"evaluation": ["failure"]})])
def test_junit_is_green_only_if_the_evaluation_passed(ok, added):
    root = junit(evaluation([case("first", run("passed")), case("second")], ok=ok))
    assert endings(root) == {"first": [], "second": ["skipped"], **added}
    assert (root.get("tests"), root.get("failures")) == (str(2 + len(added)), str(len(added)))


def test_the_page_lists_each_case_once_with_regressions_first():
    results = one_of_each_kind()
    page = written(write_page, evaluation(results, **compared()))
    assert re.findall(r'id="case-(\w+)"', page) == [each["id"] for each in reversed(results)]


def test_the_page_counts_the_runs_that_fail_a_check_in_each_version():
    page = written(write_page, evaluation(one_of_each_kind(), **compared()))
    assert "<code>polite</code></th><td>3</td><td>2</td>" in page


def test_text_stays_text_in_every_report(printed):
    named = {"name": AWKWARD, "version": AWKWARD, "dataset": AWKWARD, "models": [AWKWARD]}
    made = evaluation([awkward_case()], **compared(), **named, reasons=[AWKWARD], notes=[AWKWARD])
    shown = "[bold]한글[/nope] :smile: \\x1b[2J\\x00\\x0b\\ud800\\uffff\\u202e]]> {{ 7 }} &amp;"
    page = written(write_page, made)
    assert "<img" not in page
    assert page.count("</script>") == 1
    for report in (printed(made), "".join(junit(made).itertext()), unescape(page)):
        assert shown in report
        assert report.replace("\n", "").isprintable()


@pytest.mark.parametrize("name", ["it's $HOME `id` *", "주문 1", "a\nb\t'\u202e!\\"])
def test_a_shell_reads_the_suggested_command_as_meant(printed, name):
    [command] = re.findall("twincast record .*", printed(evaluation([case(name, run("failed"))])))
    script = f"twincast() {{ printf '%s|' \"$@\"; }}; {command}"
    words = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    assert words.decode() == f"record|my desk|--case|{name}|"


class Watched(dict):
    """A plain dict cannot be referred to weakly."""


@pytest.mark.parametrize("write", [write_junit, write_page, lambda made, _: print_evaluation(made)])
def test_a_report_holds_only_a_few_cases_at_once(write):
    alive, counts = weakref.WeakValueDictionary(), []

    def results():
        for number in range(150):
            alive[len(counts)] = result = Watched(case(str(number), run("failed")))
            counts.append(len(alive))
            yield result

    with open(os.devnull, "w", encoding="utf-8") as file:
        write(evaluation(results), file)
    assert 0 < max(counts) < 15
