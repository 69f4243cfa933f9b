"""Runs the official JSON Schema test suite (draft 2020-12) through the compiler and both engines.

Usage: python tests/suites/json_schema.py FOLDER
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

# Modules are imported from tests/, as under pytest.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from suites.engines import in_node, in_python

from twincast.freeze.schema.lowering import lower_schema

# Any other refusal of a schema from the suite is a fault of the compiler.
BY_DESIGN = re.compile(r"is not supported\.$")


def main(folder):
    files = sorted(folder.glob("*.json"))
    if not files:
        sys.exit(f"{folder} holds no .json file. Name the suite's tests/draft2020-12 folder.")
    calls, cases, faults = [], [], []
    refused = Counter()
    for file in files:
        for group in json.loads(file.read_bytes()):
            title = f"{file.stem}: {group['description']}"
            lowered = lower_schema(group["schema"], strict=False)
            if any(BY_DESIGN.search(problem.message) for problem in lowered.problems):
                refused[file.stem] += len(group["tests"])
            elif lowered.problems:
                faults.append(f"{title}: {lowered.problems[0].message}")
            else:
                for case in group["tests"]:
                    calls.append(("schema_errors_in_full", [lowered.schema, case["data"]]))
                    cases.append((f"{title}: {case['description']}", case["valid"]))

    passed = 0
    for (title, valid), python, node in zip(cases, in_python(calls), in_node(calls), strict=True):
        if json.dumps(python) != json.dumps(node):
            faults.append(f"{title}: the engines differ\n  Python {python}\n  Node   {node}")
        elif not isinstance(python, list) or valid != (python == []):
            faults.append(f"{title}: expected {'valid' if valid else 'invalid'}, got {python}")
        else:
            passed += 1

    for fault in faults:
        print(fault)
    print(f"{passed} passed on both engines with identical errors, {len(faults)} failed")
    by_file = ", ".join(f"{name} {count}" for name, count in refused.items())
    print(f"{refused.total()} refused by the compiler as unsupported ({by_file})")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
