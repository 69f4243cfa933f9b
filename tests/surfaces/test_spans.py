"""The spans that a host with the real OpenTelemetry SDK gets from either package."""

import json
import shutil
import subprocess
from pathlib import Path

import opentelemetry.sdk.trace
from support.packages import installed_packages

HERE = Path(__file__).parent
NODE_MANIFEST = HERE.parents[1] / "node-runtime" / "package.json"


def spans_of(argv, environment):
    done = subprocess.run(argv, env=environment, capture_output=True, timeout=60)
    assert done.stderr.decode() == ""
    return json.loads(done.stdout)


def agreed_spans(workflow, model):
    installed = installed_packages(HERE / "workflows" / workflow).installed
    environment = installed.environment(model.variables)
    sdk_folder = Path(opentelemetry.sdk.trace.__file__).parents[3]
    python = spans_of(
        [installed.python, HERE / "spans" / "host.py"],
        {**environment, "PYTHONPATH": str(sdk_folder)},
    )
    script = shutil.copy(HERE / "spans" / "host.mjs", installed.npm_prefix)
    assert spans_of([installed.node, script, NODE_MANIFEST], environment) == python
    return python


def test_both_packages_emit_the_same_nested_spans_without_content(model):
    python = agreed_spans("gated.yaml", model)

    assert [(span["name"], span["parent"], span["kind"], span["failed"]) for span in python] == [
        ("chat ${LLM_MODEL}", "execute_tool say", "CLIENT", False),
        ("execute_tool say", "invoke_agent gated-desk", "INTERNAL", False),
        ("invoke_agent gated-desk", None, "INTERNAL", False),
        ("invoke_agent gated-desk", None, "INTERNAL", True),
    ]
    assert python[0]["attributes"]["gen_ai.usage.input_tokens"] == 0
    assert python[3]["attributes"]["error.type"] == "invalid_input"
    assert "private" not in json.dumps(python)


def test_each_model_that_is_tried_has_a_span(model):
    spans = agreed_spans("falling-back.yaml", model)[:2]

    numbers = [span["attributes"].get("twincast.fallback") for span in spans]
    assert [(span["name"], span["failed"]) for span in spans] == [
        ("chat first", True),
        ("chat ${LLM_MODEL}", False),
    ]
    assert numbers == [None, 1]
