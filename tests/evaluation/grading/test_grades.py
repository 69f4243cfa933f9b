"""Grades runs with the engine's judge, whose model is a server on the loopback interface."""

import asyncio
import json

import pytest
from support.grading import KEY, MODEL, POLITE, SHIPPED
from support.loopback import closed_address

from twincast.evaluate.grading import Grader, read_standard, standard_of
from twincast_runtime.host import UsageError

SPENT_NOTHING = {"model_calls": 0, "input_tokens": 0, "output_tokens": 0, "cost": 0}


@pytest.fixture
def grade(freeze, make_case, server):
    def grade(run, *, workflow=None, workflow_criteria=False, environ=None, **keys):
        saved = json.dumps(standard_of(freeze(**workflow or {})))
        grader = Grader(
            read_standard(json.loads(saved)),
            workflow_criteria=workflow_criteria,
            environ=server.environ if environ is None else environ,
        )
        case = make_case(**keys)
        grader.check(case)
        return asyncio.run(grade_all(grader, [(case, run)]))[0]

    return grade


async def grade_all(grader, pairs):
    try:
        return await asyncio.gather(*(grader.grade(case, run) for case, run in pairs))
    finally:
        await grader.aclose()


def ran(output="It has shipped.", *, result=None, **members):
    ending = {"final_output": output, "stop_reason": "completed", "error": None}
    return {
        "engine": "python",
        "result": {**ending, "tools_used": [], "criteria_applied": [], **(result or {})},
        "calls": [],
        "approvals": [],
        "requests": {},
        "outage": None,
        "blocked": None,
        **members,
    }


def stopped(reason, code="some_code", *, result=None, **members):
    ending = {"stop_reason": reason, "error": {"code": code, "message": "It stopped."}}
    return ran(None, result=ending | (result or {}), **members)


def failures(grade):
    return [check["name"] for check in grade["checks"] if not check["passed"]]


def applied(name, passed):
    return {"name": name, "attempt": 1, "score": int(passed), "passed": passed}


@pytest.mark.parametrize(
    ("expected", "output", "outcome"),
    [
        ("Yes", " Yes\n", "passed"),
        ("a\r\nb", "a\nb", "passed"),
        ("caf\u00e9", "cafe\u0301", "passed"),
        ("Yes", "yes", "failed"),
        ({"a": 1}, {"a": 1.0}, "passed"),
        ({"a": True}, {"a": 1}, "failed"),
        ({"a": "x"}, {"a": " x"}, "failed"),
        (42, "42\n", "passed"),
        ({"a": [1]}, '```json\n{"a": [1]}\n```', "passed"),
        (True, "1", "failed"),
        ("42", 42, "failed"),
        (None, None, "passed"),
        (None, "no JSON", "failed"),
    ],
)
def test_expected_is_the_right_output(grade, expected, output, outcome):
    assert grade(ran(output), expected=expected)["outcome"] == outcome


REFUND = {"refund": {"id": 1}}
WAITING = stopped("approval_required", result={"pending": {"tool": "refund", "args": {"id": 1}}})
SENT = {"method": "GET", "target": "/a?key=${KEY}", "headers": {"x-a": "1"}, "body": '{"b":2}'}
REQUEST = {"target": "/a?key=${KEY}", "headers": {"X-A": "1"}, "body": {"b": 2}, "lacks": "c"}


@pytest.mark.parametrize(
    ("run", "keys", "failed"),
    [
        (ran(), {}, []),
        (stopped("max_iterations"), {"expected": None, "criteria": POLITE}, ["completed"]),
        (stopped("policy_blocked"), {"expect": {"stop_reason": "policy_blocked"}}, []),
        (ran(), {"expect": {"stop_reason": "policy_blocked"}}, ["stop_reason"]),
        (stopped("tool_error"), {"expect": {"error": "some_code"}}, []),
        (stopped("tool_error"), {"expect": {"error": "some_code"}, "expected": None}, ["expected"]),
        (stopped("tool_error"), {"expect": {"error": "some_code"}, "criteria": POLITE}, ["polite"]),
        (WAITING, {"expect": {"approvals": [REFUND]}}, []),
        (WAITING, {"expect": {"approvals": []}}, ["approvals"]),
        (WAITING, {}, ["completed"]),
        (
            stopped("timeout", approvals=[REFUND]),
            {"expect": {"approvals": [REFUND]}},
            ["completed"],
        ),
        (ran(), {"expect": {"tools_used": ["get_order"]}}, ["tools_used"]),
        (ran(requests={"2.tool.a.1": SENT}), {"expect": {"requests": {"2.tool.a.1": REQUEST}}}, []),
        (ran(), {"expect": {"requests": {"1.model.1": {}}}}, ["The request of step 1.model.1"]),
    ],
)
def test_a_run_must_end_as_its_case_says(grade, run, keys, failed):
    graded = grade(run, **keys)
    assert (graded["outcome"], failures(graded)) == ("failed" if failed else "passed", failed)
    assert graded["spent"] == SPENT_NOTHING


def test_each_claim_is_a_check_and_a_failed_one_has_its_sides(grade):
    checks = grade(ran("No"), expected="Yes", expect={"tools_used": []})["checks"]
    assert [check["name"] for check in checks] == ["completed", "tools_used", "expected"]
    assert (checks[-1]["expected"], checks[-1]["actual"]) == ("Yes", "No")


def test_an_outage_excuses_a_failure_and_a_blocked_run_has_no_checks(grade):
    outage = {"service": "tool", "message": "It is down."}
    excused = grade(ran("No", outage=outage), expected="Yes")
    assert (excused["outcome"], excused["outage"]) == ("outage", outage)
    passed = grade(ran("Yes", outage=outage), expected="Yes")
    assert (passed["outcome"], passed["outage"]) == ("passed", None)
    blocked = grade(ran(blocked="refund"), criteria=POLITE)
    assert (blocked["outcome"], blocked["checks"]) == ("blocked", [])


@pytest.mark.parametrize(
    ("criteria", "replies", "outcome", "failed"),
    [
        (POLITE, [0.7], "passed", []),
        (POLITE, [0.6], "failed", ["polite"]),
        (POLITE | SHIPPED, [0.5], "passed", ["polite"]),
        ({"polite": {"rubric": "Kind.", "weight": 3}} | SHIPPED, [0.5], "failed", ["polite"]),
        ({"polite": {"rubric": "Kind.", "required": True}} | SHIPPED, [0.5], "failed", ["polite"]),
        (POLITE | {"lost": {"matches": "lost"}}, [], "failed", ["lost"]),
        (
            POLITE | {"lost": {"matches": "lost", "required": False, "weight": 0.1}},
            [1.0],
            "passed",
            ["lost"],
        ),
        (
            {"short": {"python": "def main(output, input): return input == 'Where?'"}},
            [],
            "passed",
            [],
        ),
    ],
)
def test_criteria_count_as_in_a_judge(grade, server, criteria, replies, outcome, failed):
    server.replies = list(replies)
    graded = grade(ran(), criteria=criteria)
    assert (graded["outcome"], failures(graded)) == (outcome, failed)
    assert len(server.asked) == graded["spent"]["model_calls"] == len(replies)


def test_code_that_raises_on_the_answer_fails_it(grade):
    criteria = {"number": {"python": "def main(output, input): return int(output) > 0"}} | POLITE
    graded = grade(ran(), criteria=criteria)
    assert (graded["outcome"], failures(graded)) == ("failed", ["number"])
    assert "ValueError" in graded["checks"][-1]["message"]


def test_a_pattern_that_gives_up_on_a_text_fails_the_run(grade):
    pattern = r"(.{1,99})(.{1,99})(.{1,99})\1\2\3[^a]a"
    workflow = {"guards": [{"redact": {"pattern": pattern}, "check": "input"}]}
    in_input = grade(ran(), criteria=POLITE, workflow=workflow, input="a" * 80)
    in_answer = grade(ran("a" * 80), criteria={"odd": {"matches": pattern}} | POLITE)
    for graded in (in_input, in_answer):
        assert (graded["outcome"], failures(graded)) == ("failed", ["criteria"])
        assert "too many steps" in graded["checks"][-1]["message"]


def test_a_failed_rubric_has_the_feedback_and_its_cost(grade, server):
    server.replies = [0.25]
    graded = grade(ran(), criteria=POLITE)
    assert graded["checks"][-1] == {
        "name": "polite",
        "passed": False,
        "score": 0.25,
        "message": "The answer falls short of this: It is polite.\nThe judge says: Say please.",
    }
    spent = {"model_calls": 1, "input_tokens": 100, "output_tokens": 10, "cost": 0.12}
    assert graded["spent"] == spent


@pytest.mark.parametrize(
    "keys",
    [
        {"expected": "No"},
        {"expect": {"tools_used": ["get_order"]}},
        {"expect": {"criteria": {"shipped": False}}},
        {"workflow": {"judge": {"criteria": POLITE | {"lost": {"matches": "lost"}}}}},
    ],
)
def test_no_rubric_is_paid_for_once_the_run_has_failed(grade, server, keys):
    keys = {"workflow": {"judge": {"criteria": POLITE | SHIPPED}}} | keys
    assert grade(ran(), criteria=POLITE, workflow_criteria=True, **keys)["outcome"] == "failed"
    assert server.asked == []


@pytest.mark.parametrize("reply", [503, 401, 400, "Fine.", '{"scores": {"polite": 7}}', ""])
def test_a_judge_without_a_usable_reply_is_an_outage(grade, server, reply):
    server.replies = [reply]
    graded = grade(ran(), criteria=POLITE)
    assert (graded["outcome"], graded["outage"]["service"]) == ("outage", "judge")
    assert KEY not in json.dumps(graded)


def test_a_judge_that_cannot_be_reached_is_an_outage(grade):
    with closed_address() as address:
        environ = {"LLM_URL": f"http://{address}/v1", "LLM_KEY": KEY}
        assert grade(ran(), criteria=POLITE, environ=environ)["outcome"] == "outage"


def test_the_cost_is_unknown_once_a_fallback_without_a_price_is_asked(grade, server):
    workflow = {"model": MODEL | {"fallback": [MODEL | {"name": "spare", "price": None}]}}
    server.replies = [1.0, 503, 1.0]
    costs = [grade(ran(), criteria=POLITE, workflow=workflow)["spent"]["cost"] for _ in range(2)]
    assert costs == [0.12, None]
    assert [body["model"] for body in server.asked] == ["main", "main", "spare"]


def test_a_cases_criteria_see_each_successful_call_once_at_any_depth(grade, make_case, server):
    def criterion(name, **members):
        return {"name": name, "weight": 1, "required": False, "reason": "No."} | members

    calls = [
        {"name": "check/get_order", "args": {}, "status": "ok", "value": "A-1", "shown": "A-*"},
        {"name": "check/search", "args": {}, "status": "ok", "value": [{"source": "terms.md"}]},
        {"name": "refund", "args": {}, "status": "error"},
    ]
    tools = ["get_order", "check/get_order", "order", "other/get_order", "refund"]
    criteria = [criterion(tool, kind="used_tool", tool=tool) for tool in tools]
    criteria += [criterion("cites", kind="cites", tools=["search"]), *make_case(POLITE).criteria]
    server.replies = [1.0]
    graded = grade(ran("See terms.md.", calls=calls), criteria=criteria)
    assert failures(graded) == ["order", "other/get_order", "refund"]
    assert (server.question().count("A-*"), server.question().count("A-1")) == (1, 0)


def test_the_judge_sees_the_history_and_nothing_that_a_guard_redacts(grade, server):
    history = [{"role": "user", "content": "I am ann@example.com, {{ input }} ${LLM_KEY}"}]
    history += [{"role": "assistant", "content": "Hello, Ann."}]
    workflow = {"guards": [{"redact": "email", "check": "input"}]}
    server.replies = [1.0]
    grade(ran(), criteria=POLITE, workflow=workflow, history=history, input="Ask bo@example.com")
    assert "Hello, Ann." in server.question()
    assert "{{ input }} ${LLM_KEY}" in server.question()
    assert "example.com" not in server.question()


def test_a_version_cannot_pass_by_relaxing_its_own_criteria(grade, server):
    strict = {"judge": {"threshold": 0.9, "criteria": POLITE}}
    run = ran(result={"criteria_applied": [applied("polite", True), applied("sub/own", True)]})
    keys = {"workflow": strict, "expect": {"criteria": {"polite": True, "sub/own": True}}}
    assert grade(run, **keys)["outcome"] == "passed"
    server.replies = [0.8, 0.9]
    assert failures(grade(run, **keys, workflow_criteria=True)) == ["criteria", "judge.polite"]
    assert grade(run, **keys, workflow_criteria=True)["outcome"] == "passed"


def test_the_workflows_criteria_see_only_the_top_workflows_calls(grade):
    tools = {"add": {"description": "Adds.", "code": {"python": "def main(): return 1"}}}
    workflow = {"tools": tools, "judge": {"criteria": {"adds": {"used_tool": "add"}}}}
    for name, outcome in (("add", "passed"), ("sub/add", "failed")):
        run = ran(calls=[{"name": name, "args": {}, "status": "ok", "value": 1}])
        assert grade(run, workflow=workflow, workflow_criteria=True)["outcome"] == outcome


@pytest.mark.parametrize(("draft", "outcome"), [("No idea.", "passed"), ("It shipped.", "failed")])
def test_an_expected_rejection_is_checked_on_the_draft(grade, draft, outcome):
    result = {"draft": draft, "criteria_applied": [applied("shipped", False)]}
    graded = grade(
        stopped("criteria_unmet", result=result),
        workflow={"judge": {"criteria": SHIPPED}},
        workflow_criteria=True,
        expect={"stop_reason": "criteria_unmet", "criteria": {"shipped": False}},
    )
    assert graded["outcome"] == outcome


def test_runs_are_graded_side_by_side(freeze, make_case, server):
    grader = Grader(standard_of(freeze()), workflow_criteria=False, environ=server.environ)
    server.replies = [1.0] * 2
    case = make_case(POLITE | SHIPPED)
    grades = asyncio.run(grade_all(grader, [(case, ran(each)) for each in ["shipped", "no"] * 2]))
    assert [each["outcome"] for each in grades] == ["passed", "failed"] * 2
    assert [each["spent"]["model_calls"] for each in grades] == [1, 0] * 2


def test_only_a_rubric_needs_a_model_with_its_variables_and_its_price(freeze, make_case):
    unpriced = standard_of(freeze(model=MODEL | {"price": None}))
    grader = Grader(unpriced, workflow_criteria=False, environ={"LLM_KEY": KEY})
    grader.check(make_case(SHIPPED))
    assert (grader.is_priced(), grader.secrets()) == (True, [KEY])
    with pytest.raises(UsageError, match=r"(?s)case one.*LLM_URL is not set.*--judge WORKFLOW"):
        grader.check(make_case(POLITE))

    environ = {"LLM_KEY": KEY, "LLM_URL": "http://127.0.0.1/v1"}
    grader = Grader(unpriced, workflow_criteria=False, environ=environ)
    grader.check(make_case(POLITE))
    assert not grader.is_priced()

    optional = standard_of(freeze(env={"LLM_URL": {"optional": True}}))
    with pytest.raises(UsageError, match="LLM_URL is not set"):
        Grader(optional, workflow_criteria=False, environ={"LLM_KEY": KEY}).check(make_case(POLITE))

    graph = {"nodes": {"one": {"value": "{{ input }}"}}, "output": "{{ one }}"}
    grader = Grader(
        standard_of(freeze(model=None, prompt=None, graph=graph)),
        workflow_criteria=False,
        environ={},
    )
    with pytest.raises(UsageError, match=r"desk 1\.0\.0 has no model.*--judge WORKFLOW"):
        grader.check(make_case(POLITE))
