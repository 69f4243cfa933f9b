"""Records of evaluations, made up to hold what the reports must cope with."""

from twincast.evaluate.records import Evaluation

SPENT = {"model_calls": 2, "input_tokens": 1200, "output_tokens": 80, "cost": 0.00042}
DIFFERENCE = {
    "message": "Step 3.model.2 differs in its body.",
    "step": "3.model.2",
    "live": 'POST /chat/completions\n\n{"total": 1.0}',
    "replayed": 'POST /chat/completions\n\n{"total": 1}',
}
AWKWARD = (
    "[bold]한글[/nope] :smile: \x1b[2J\x00\x0b\ud800\uffff\u202e]]> {{ 7 }} &amp; '\"$(id)"
    '</script></noscript><!--<img src="x" onerror="window.broken = true">'
)


def run(outcome, text="It arrives on Friday.", **changes):
    is_graded = outcome in ("passed", "failed")
    check = {"name": "polite", "passed": outcome == "passed", "message": text, "score": 0.25}
    return {
        "engine": "python",
        "seconds": 1.5,
        "spent": SPENT,
        "result": {"stop_reason": "completed", "final_output": text, "error": None},
        "calls": [{"name": "get_order", "args": {"id": text}, "status": "ok", "value": [text]}],
        "approvals": [],
        "requests": {},
        "difference": None,
        "outage": None,
        "blocked": "refund" if outcome == "blocked" else None,
        "grade": {
            "basis": "",
            "outcome": outcome,
            "checks": [{**check, "expected": "Monday", "actual": text}] if is_graded else [],
            "outage": {"service": "judge", "message": text} if outcome == "outage" else None,
            "spent": SPENT,
        },
        **changes,
    }


def case(name, *runs, **changes):
    given = {"line": 2, "question": "", "input": "Where is my order?"}
    return {"id": name, **given, "runs": list(runs), **changes}


def one_of_each_kind():
    """In the reverse of the order in which they are reported."""
    passed, failed = run("passed"), run("failed", "No idea.")
    return [
        case("unreached", old_runs=[]),
        case("steady", passed, passed, old_runs=[run("outage", "It is down."), passed]),
        case("mended", passed, passed, old_runs=[failed, passed], change="improved"),
        case("down", run("outage", "It is down."), old_runs=[passed, passed]),
        case("writing", run("blocked", seconds=None), old_runs=[]),
        case("wrong", run("outage", "It is down."), failed, old_runs=[failed, failed]),
        case("drifted", passed, run("passed", difference=DIFFERENCE), old_runs=[passed, passed]),
        case("broken", passed, failed, old_runs=[passed, passed], change="regressed"),
    ]


def awkward_case(text=AWKWARD):
    difference = {"message": text, "step": None, "live": text, "replayed": f"{text}."}
    runs = [run("failed", text, difference=difference), run("outage", text)]
    return case(text, *runs, input=text, expected={text: text}, old_runs=[], change="regressed")


def totals(**changes):
    return {
        "name": "desk",
        "version": "1.1.0",
        "spec_digest": "sha256:new",
        "models": ["granite"],
        "graded": 5,
        "passed": 3,
        "pass_rate": 0.7,
        "interval": [0.2991, 0.9274],
        "runs": 12,
        "outages": {"model": 0, "judge": 2, "tool": 0},
        "blocked": 1,
        "spent": SPENT,
        "seconds": {"median": 0.25, "p95": 12.34},
        **changes,
    }


def compared(**changes):
    """The members that `--against` adds to a summary."""
    figures = {"cases": 5, "difference": -0.1, "interval": [-0.45, 0.25], "p_value": 0.5}
    return {
        "old": totals(version="1.0.0", spec_digest="sha256:old", pass_rate=0.8),
        "comparison": {"verdict": "too_few", **figures, **changes},
        "regressed": ["broken"],
        "improved": ["mended"],
    }


def evaluation(results, **changes):
    """`results` is a list, or a function that gives the cases anew."""
    summary = {
        **totals(),
        "format": 1,
        "ok": False,
        "reasons": ["The pass rate is too low."],
        "notes": ["This is a note."],
        "evaluator_version": "0.2.0",
        "files": {"release.json": "sha256:0"},
        "dataset": "cases.csv",
        "cases": 8,
        "repeats": 2,
        "min_pass": 0.9,
        "twins_equal": False,
        "replayed": 24,
        "differences": 1,
        "grading": {"judge": "desk 1.0.0", "workflow_criteria": False, "spent": SPENT},
        "judge": None,
        **changes,
    }
    return Evaluation(summary, results if callable(results) else lambda: iter(results), "my desk")
