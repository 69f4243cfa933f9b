"""Compiles each operation of a folder of OpenAPI documents, one at a time.

An operation must become one HTTP tool with its method and path, or be refused with a reason that
names it and points into its document. The operations are counted here, not by the compiler.

Usage: python tests/suites/openapi.py FOLDER
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ruamel.yaml import YAML

from twincast.diagnostics import WorkflowError
from twincast.snapshot import load_snapshot

METHODS = ("get", "head", "post", "put", "patch", "delete", "options", "trace")


def operations_in(file):
    for path, path_item in YAML(typ="safe").load(file).get("paths", {}).items():
        for method in filter(path_item.__contains__, METHODS):
            yield method.upper(), path, path_item[method].get("operationId")


def compile_one(file, route, folder):
    entry = {"file": str(file), "base_url": "${API_URL}", "operations": [route]}
    workflow = {
        "twincast": 1,
        "name": "suite",
        "version": "1.0.0",
        "model": {"provider": "openai-compatible", "name": "any", "base_url": "${LLM_URL}"},
        "prompt": "Use the tool.",
        "tools": {"api": {"openapi": entry}},
    }
    (folder / "workflow.yaml").write_text(json.dumps(workflow), encoding="utf-8")
    [tool] = load_snapshot(folder).spec["tools"]
    return tool


def judge(file, method, path, operation_id, folder):
    route = f"{method} {path}"
    try:
        tool = compile_one(file, route, folder)
    except WorkflowError as error:
        [fault, *_] = [each for each in error.diagnostics if each.severity == "error"]
        is_named = f"`{operation_id or route}`" in fault.cause and fault.file == str(file)
        return "refused" if is_named else "failed", f"line {fault.line}: {fault.cause}"
    request = tool["call_spec"]["request"]
    frozen_path = "".join(p if isinstance(p, str) else "{}" for p in request["url"]["parts"][1:])
    if (request["method"], frozen_path) != (method, re.sub(r"\{.*?\}", "{}", path)):
        return "failed", f"became {request['method']} {frozen_path}"
    return "compiled", f"{tool['name']}({', '.join(tool['input_schema']['properties'])})"


def main(folder):
    files = sorted(each for each in folder.iterdir() if each.suffix in (".json", ".yaml", ".yml"))
    if not files:
        sys.exit(f"{folder} holds no .json or .yaml file.")
    counts = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for file in files:
            for method, path, operation_id in operations_in(file):
                verdict, detail = judge(file, method, path, operation_id, Path(scratch))
                counts[verdict] += 1
                print(f"{verdict:8} {file.name} {method} {path}: {detail}")
    totals = ", ".join(f"{counts[each]} {each}" for each in ("compiled", "refused", "failed"))
    print(f"{counts.total()} operations in {len(files)} documents: {totals}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve()))
