"""What `twincast eval` sends and what it saves."""

from support.evaluating import KEY, evaluate, serving, write_cases, write_workflow

TOKEN = "service-token-0123456789"
TOOLS = """\
prompt: Help.
env: {TOKEN: {secret: true}}
tools:
  look:
    description: Look up an order.
    http: {url: "${SERVICE_URL}/order", headers: {Authorization: "Bearer ${TOKEN}"}}
  refund:
    description: Refund an order.
    http: {method: POST, url: "${SERVICE_URL}/refund"}
"""
FUNCTIONS = """\
def plan():
    print("Looking up the plan.")
    return "gold"
"""
APPLICATION = """\
prompt: Help.
files: {accept: [text/plain]}
tools:
  plan: {description: Look up the plan., host: true, read_only: true}
  refund:
    description: Refund an order.
    http: {method: POST, url: "${SERVICE_URL}/refund"}
guards: [{tool: refund, approve: true}]
"""


def call_and_repeat(asked):
    """Calls the tool that the question names, and answers with its result."""
    tool = next(name for name in ("look", "refund", "plan") if name in str(asked.question))
    return asked.results[-1] if asked.results else {tool: {}}


def outcomes(report):
    return {case["id"]: case["runs"][0]["grade"]["outcome"] for case in report["results"]}


def test_a_write_is_sent_only_when_allowed_and_no_secret_is_saved(tmp_path):
    write_workflow(tmp_path, TOOLS)
    scripted = {"refund": {"json": "scripted"}}
    cases = [
        {"id": "read", "input": f"look with {KEY}"},
        *({"id": f"scripted {n}", "input": f"refund {n}", "tools": scripted} for n in (1, 2)),
        *({"id": f"write {n}", "input": f"refund {n}"} for n in (3, 4)),
    ]
    arguments = [".", write_cases(tmp_path / "cases.jsonl", cases), "--html", "dist/page.html"]
    with serving(call_and_repeat) as server:
        server.reply = {"echo": TOKEN}

        code, report = evaluate(server, tmp_path, *arguments, variables={"TOKEN": TOKEN})

        assert (code, server.sent) == (2, ["GET /order"])
        assert list(outcomes(report).values()) == ["passed"] * 3 + ["blocked"] * 2
        assert report["reasons"][0].startswith("The tool refund needs --allow-writes, so 2 runs")
        saved = b"".join(each.read_bytes() for each in (tmp_path / "dist").glob("*.*"))
        assert b"echo" in saved
        assert [secret for secret in (KEY, TOKEN) if secret.encode() in saved] == []

        server.asked.clear()
        arguments.append("--allow-writes")
        code, report = evaluate(server, tmp_path, *arguments, variables={"TOKEN": TOKEN})

    assert (code, report["passed"], server.sent[1:]) == (0, 5, ["POST /refund"] * 2)
    assert [len(asked.results) for asked in server.asked] == [1, 1]


def test_a_case_brings_its_history_files_and_approvals_and_the_user_the_functions(tmp_path):
    write_workflow(tmp_path, APPLICATION)
    (tmp_path / "functions.py").write_text(FUNCTIONS, "utf-8")
    (tmp_path / "letter.txt").write_text("Dear shop", "utf-8")
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    sent = {"requests": {"1.model.1": {"contains": ["Dear shop", "Hello"]}}}
    kinds = {
        "function": {"input": "plan", "expected": "gold"},
        "context": {"input": "plan", "history": history, "files": ["letter.txt"], "expect": sent},
        "approved": {"input": "refund", "approve": True, "expected": {"done": True}},
        "denied": {"input": "refund", "approve": False, "criteria": {"no": {"matches": "not run"}}},
        "waiting": {"input": "refund", "expect": {"stop_reason": "approval_required"}},
    }
    cases = [{"id": name, **keys} for name, keys in kinds.items()]
    options = ["--tools", "functions.py", "--allow-writes", "--repeats", 2]
    with serving(call_and_repeat) as server:
        code, report = evaluate(
            server, tmp_path, ".", write_cases(tmp_path / "cases.jsonl", cases), *options
        )

    assert (code, outcomes(report), report["passed"]) == (0, dict.fromkeys(kinds, "passed"), 5)
    assert (report["twins_equal"], server.sent) == (True, ["POST /refund"] * 2)


def test_a_write_that_met_an_outage_is_not_sent_again(tmp_path):
    write_workflow(tmp_path, TOOLS)
    cases = write_cases(tmp_path / "cases.jsonl", [{"input": "refund", "expected": {"done": True}}])
    with serving(call_and_repeat) as server:
        for server.status in (503, 200):
            code, report = evaluate(
                server, tmp_path, ".", cases, "--allow-writes", variables={"TOKEN": TOKEN}
            )

    assert (code, server.sent) == (3, ["POST /refund"])
    outage = report["results"][0]["runs"][0]["grade"]["outage"]
    assert outage["message"].endswith("so only --fresh makes this run again.")


def test_a_cases_credential_is_not_saved_and_what_lost_one_is_not_graded_again(tmp_path):
    right = '{"password": "first-password"}'
    write_workflow(tmp_path / "old", "prompt: Help.\n")
    cases = [
        {"input": "Which?", "expected": {"password": f"{each}-password"}}
        for each in ("first", "second")
    ]
    file = write_cases(tmp_path / "cases.jsonl", cases)
    with serving(lambda _: right) as server:
        reports = ["--html", "old/dist/page.html", "--junit", "old/dist/junit.xml"]
        assert evaluate(server, tmp_path, "old", file, *reports)[1]["passed"] == 1
        saved = b"".join(each.read_bytes() for each in (tmp_path / "old/dist").glob("*.*"))
        assert b"-password" not in saved

        write_cases(file, [cases[0] | {"criteria": {"any": {"matches": "."}}}])
        against = ["--against", "old/dist/evaluation.json", "--out", "new"]
        code, report = evaluate(server, tmp_path, "old", file, *against)

    assert (code, report["passed"], report["old"]["graded"]) == (3, 1, 0)
