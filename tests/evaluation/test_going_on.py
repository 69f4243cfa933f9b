"""An evaluation that ends early keeps its runs, and the same command makes only the rest."""

import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest
from support.evaluating import command, evaluate, serving, write_cases, write_workflow

CASES = [{"id": f"q{number}", "input": f"{number}", "expected": "Yes."} for number in range(12)]
ARGUMENTS = [".", "cases.jsonl", "--jobs", 1]
RUBRIC = {"polite": {"rubric": "It is polite."}}


@pytest.fixture
def folder(tmp_path):
    write_cases(tmp_path / "cases.jsonl", CASES)
    return write_workflow(tmp_path, "prompt: Help.\n")


def questions(server):
    return Counter(asked.question for asked in server.asked if not asked.is_judge)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals.")
def test_after_an_interruption_and_a_kill_only_the_unanswered_requests_are_repeated(folder):
    endings, ended = {"3": signal.SIGINT, "8": signal.SIGKILL}, threading.Event()

    def answer(asked):
        if ending := endings.pop(asked.question, None):
            process.send_signal(ending)
            ended.wait(60)
        return "Yes."

    with serving(answer) as server:
        codes = []
        for _ in range(2):
            ended.clear()
            process = subprocess.Popen(
                command("eval", *ARGUMENTS), cwd=folder, env=server.variables(folder)
            )
            codes.append(process.wait(120))
            ended.set()
        code, report = evaluate(server, folder, *ARGUMENTS)

    assert (*codes, code, report["passed"]) == (130, -signal.SIGKILL, 0, 12)
    assert questions(server) == {f"{number}": 1 for number in range(12)} | {"3": 2, "8": 2}


def test_the_most_cost_stops_it_without_a_verdict_and_counts_what_was_spent_before(folder):
    with serving(lambda _: "No.") as server:
        options = ["--min-pass", 1, "--max-cost"]
        code, report = evaluate(server, folder, *ARGUMENTS, *options, 0.05)
        assert (code, report["ok"], report["graded"], len(server.asked)) == (3, False, 3, 3)

        code, report = evaluate(server, folder, *ARGUMENTS, *options, 0.1)

    assert (code, report["graded"], report["spent"]["cost"]) == (3, 5, 0.1)
    assert questions(server) == {f"{number}": 1 for number in range(5)}


def test_outages_are_not_wrong_answers_and_only_what_they_hit_is_asked_again(folder):
    write_cases(folder / "cases.jsonl", [case | {"criteria": RUBRIC} for case in CASES[:4]])
    is_down = True

    def answer(asked):
        if asked.is_judge:
            return 503 if is_down else '{"scores": {"polite": 1}, "feedback": ""}'
        return {"0": 503 if is_down else "Yes.", "1": "No."}.get(asked.question, "Yes.")

    with serving(answer) as server:
        code, report = evaluate(server, folder, *ARGUMENTS)
        assert (code, report["graded"], report["passed"]) == (3, 1, 0)
        assert report["outages"] == {"model": 1, "judge": 2, "tool": 0}

        is_down = False
        code, report = evaluate(server, folder, *ARGUMENTS)

    assert (code, report["graded"], report["passed"]) == (0, 4, 3)
    assert questions(server) == {"0": 2, "1": 1, "2": 1, "3": 1}


def test_a_pass_that_hangs_on_an_outage_is_no_verdict_and_a_verdict_is_not_gone_on_from(folder):
    with serving(lambda asked: 401 if asked.question == "0" else "Yes.") as server:
        code, report = evaluate(server, folder, *ARGUMENTS, "--min-pass", 1)
        assert (code, report["pass_rate"]) == (3, 1)
        assert report["reasons"][0].startswith("The verdict hangs on 1 run that met an outage.")

        assert evaluate(server, folder, *ARGUMENTS, "--min-pass", 0.9)[0] == 0
        assert len(server.asked) == 13

        server.answer = lambda _: "No."
        code, report = evaluate(server, folder, *ARGUMENTS, "--min-pass", 0.9)

    assert (code, report["passed"]) == (1, 0)


def test_outages_that_only_the_new_version_meets_do_not_hide_a_drop(folder):
    write_workflow(folder / "new", "prompt: Fail.\n")
    write_cases(folder / "cases.jsonl", [{"input": f"{number}"} for number in range(60)])

    def answer(asked):
        return 401 if asked.system == "Fail." and int(asked.question) < 6 else "Yes."

    with serving(answer) as server:
        code, report = evaluate(server, folder, "new", "cases.jsonl", "--against", ".")

    assert (code, report["comparison"]["verdict"]) == (3, "same")
    assert report["reasons"][0].endswith("the new version would be significantly worse.")


def test_a_run_is_not_made_again_because_grading_it_anew_met_an_outage(folder):
    is_down = True

    def answer(asked):
        if asked.is_judge:
            return 503 if is_down else '{"scores": {"polite": 1}, "feedback": ""}'
        return "Yes."

    with serving(answer) as server:
        assert evaluate(server, folder, *ARGUMENTS, "--max-cost", 0.03)[0] == 3
        write_cases(folder / "cases.jsonl", [case | {"criteria": RUBRIC} for case in CASES[:2]])
        assert evaluate(server, folder, *ARGUMENTS)[1]["outages"]["judge"] == 2

        is_down = False
        code, report = evaluate(server, folder, *ARGUMENTS)

    assert (code, report["passed"], questions(server)) == (0, 2, {"0": 1, "1": 1})
