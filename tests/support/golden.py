"""Each shared workflow's `expected.json`: the result that every scenario must keep giving.

The engines agreeing with each other does not show that both have not changed. After a change
that was meant, rewrite the files and read their diff:

    python tests/support/golden.py [WORKFLOW_FOLDER ...]
"""

import json
import sys
from pathlib import Path

from twincast.snapshot import load_snapshot
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario.load import load_scenarios

FORMAT = 1
REWRITE = "python tests/support/golden.py"


def shared_workflows():
    folder = Path(__file__).parents[2] / "shared-fixtures" / "workflows"
    return sorted(path.parent for path in folder.glob("*/workflow.yaml"))


def golden_record(verdicts):
    """`deltas` has each run's pieces of text, with null for a reset."""
    record = {"format": FORMAT, "scenarios": {each.name: _pinned(each) for each in verdicts}}
    runs = {each.name: each.reference for each in verdicts if not each.reference.interrupted}
    deltas = {name: run.deltas for name, run in runs.items() if run.deltas}
    return record | ({"deltas": deltas} if deltas else {})


def read_golden(folder):
    return json.loads((folder / "expected.json").read_bytes())


def _pinned(verdict):
    run = verdict.reference
    if run.interrupted:
        return {"stop_reason": run.stop_reason}
    # The snapshot's digest changes with every new key in the format, whatever the behaviour.
    return {field: value for field, value in run.result.items() if field != "spec_digest"}


def _rewrite(folder):
    frozen = load_snapshot(folder)
    verdicts = run_from_source(frozen, load_scenarios(frozen.spec, folder / "scenarios"))
    problems = [(each.name, problem) for each in verdicts for problem in each.problems]
    for name, problem in problems:
        print(f"{folder.name}/{name}: {problem.message}", file=sys.stderr)
    if problems:
        return False
    text = json.dumps(golden_record(verdicts), ensure_ascii=False, indent=2) + "\n"
    (folder / "expected.json").write_bytes(text.encode())
    return True


if __name__ == "__main__":
    folders = [Path(argument) for argument in sys.argv[1:]] or shared_workflows()
    rewritten = [_rewrite(folder) for folder in folders]
    sys.exit(0 if all(rewritten) else 1)
