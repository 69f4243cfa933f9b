"""An application that imports packages, bundled by esbuild and run from a folder of its own."""

import json
import os
import shutil
import subprocess

import pytest
from support.packages import ROOT, WORKFLOWS, installed_packages

from twincast.verify.scenario import Scenario
from twincast.verify.scenario.load import load_scenarios

NODE_MODULES = ROOT / "node-runtime" / "node_modules"
BIG = 2**64 + 1

SCENARIOS = {
    "http-tools": "odd-keys-and-big-integers",
    "graph": "pages-until-done",
    "mcp-tools": "text-and-structured-content",
    "retrieval": "korean-words-match-with-particles",
    "code": "both-languages-run-side-by-side",
}

# It depends on the engine, and holds what a JavaScript literal or a JSON module would change.
DESK = {
    "name": "desk",
    "package": {"engine": "dependency"},
    "guards": [{"tool": "refund", "approve": True}],
    "tools": {
        "refund": {
            "description": "Refund an order.",
            "http": {
                "method": "POST",
                "url": "https://shop.example/refunds",
                "body": {"__proto__": {"id": BIG}},
            },
        },
        "policies": {"description": "Search.", "rag": {"files": "*.txt"}, "ends_run": True},
    },
}
POLICY = "Keys such as __proto__ and constructor are words too."
REFUND = {
    "input": "Refund it.",
    "model": [{"call": {"refund": {}}}, {"call": {"policies": {"query": "__proto__"}}}],
    "tools": {"refund": {"json": {"ok": True}}},
}

APPLICATION = """
import { INVALID_SPAN_CONTEXT, trace } from "@opentelemetry/api";
import * as code from "code";
import * as desk from "desk";
import * as graph from "graph";
import * as http from "http-tools";
import * as retrieval from "retrieval";

const workflows = { code, desk, graph, retrieval, "http-tools": http };
workflows["mcp-tools"] = require("mcp-tools");

// OpenTelemetry's own SDK cannot be bundled as an ES module without a flag.
const spans = [];
function startActiveSpan(name, _options, work) {
  const span = trace.wrapSpanContext(INVALID_SPAN_CONTEXT);
  return work(Object.assign(span, { end: () => spans.push(name) }));
}
trace.setGlobalTracerProvider({ getTracer: () => ({ startActiveSpan }) });

async function main([name, input, options]) {
  const pipeline = options ? workflows[name].buildPipeline(options) : workflows[name];
  const results = [await pipeline.run(input)];
  const { pending } = results[0];
  if (pending) results.push(await pipeline.resume(pending.journal, { approve: true }));
  return { results, spans };
}

main(JSON.parse(process.argv[2]))
  .catch((error) => ({ thrown: `${error.name}: ${error.message}` }))
  .then((outcome) => console.log(JSON.stringify(outcome)));
"""


@pytest.fixture(scope="module")
def packages(write_workflow):
    desk = write_workflow(**DESK)
    desk.with_name("policy.txt").write_text(POLICY, encoding="utf-8")
    shared = {name: installed_packages(WORKFLOWS / name) for name in SCENARIOS}
    return shared | {"desk": installed_packages(desk)}


@pytest.fixture(scope="module")
def project(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "app.js").write_text(APPLICATION, encoding="utf-8")
    (folder / "node_modules").mkdir()
    for name, each in packages.items():
        (folder / "node_modules" / name).symlink_to(package_folder(each), target_is_directory=True)
    return folder


@pytest.fixture(scope="module", params=["esm", "esm --minify", "cjs", "cjs --minify"])
def bundle(request, project):
    """The name and the content of the one file that esbuild writes."""
    kind, *flags = request.param.split()
    esbuild = shutil.which("esbuild", path=NODE_MODULES / ".bin")
    built = subprocess.run(
        [esbuild, "app.js", "--bundle", "--platform=node", f"--format={kind}", *flags],
        cwd=project,
        env=os.environ | {"NODE_PATH": str(NODE_MODULES)},
        capture_output=True,
    )
    assert (built.returncode, built.stderr.decode()) == (0, "")
    return "app.mjs" if kind == "esm" else "app.cjs", built.stdout


@pytest.fixture
def play(bundle, packages, tmp_path):
    """Runs the bundle, alone in `tmp_path`. Gives what it printed, and its requests."""
    file, content = bundle
    (tmp_path / file).write_bytes(content)

    def play_one(name, scenario=None, options=None):
        scenario = (
            Scenario.model_validate(scenario) if scenario else shared_scenario(packages[name], name)
        )
        installed = packages[name].installed
        with packages[name].playing(scenario) as (variables, playback):
            finished = subprocess.run(
                [installed.node, tmp_path / file, json.dumps([name, scenario.input, options])],
                cwd=installed.workdir,
                env=installed.environment(variables),
                capture_output=True,
                encoding="utf-8",
                timeout=60,
            )
        assert (finished.returncode, finished.stderr) == (0, "")
        return json.loads(finished.stdout), playback.requests

    return play_one


def package_folder(packages):
    return packages.installed.npm_prefix / "node_modules" / packages.release.npm


def shared_scenario(packages, name):
    scenarios = load_scenarios(packages.frozen.spec, WORKFLOWS / name / "scenarios")
    return scenarios[SCENARIOS[name]]


def assert_as_recorded(outcome, name):
    recorded = json.loads((WORKFLOWS / name / "expected.json").read_bytes())["scenarios"]
    expected = recorded[SCENARIOS[name]]
    [result] = outcome["results"]
    assert result["stop_reason"] == "completed"
    assert result["final_output"] == expected["final_output"]
    assert result["trace_digest"] == expected["trace_digest"]


@pytest.mark.parametrize("name", ["http-tools", "graph", "mcp-tools", "retrieval"])
def test_a_bundle_runs_as_the_package_does(play, name):
    outcome, _ = play(name)
    assert_as_recorded(outcome, name)


def test_a_bundle_pauses_and_resumes_with_its_snapshot_exact_and_its_spans(play):
    outcome, requests = play("desk", REFUND)
    paused, resumed = outcome["results"]
    assert (paused["stop_reason"], resumed["stop_reason"]) == ("approval_required", "completed")
    [[refund]] = [attempts for step, attempts in requests.items() if ".tool.refund." in step]
    assert json.loads(refund.body) == {"__proto__": {"id": BIG}}
    assert POLICY in json.dumps(resumed["final_output"])
    assert {"invoke_agent desk", "chat granite", "execute_tool refund"} <= set(outcome["spans"])


@pytest.mark.parametrize("place", ["interpreters", "elsewhere"])
def test_code_runs_with_interpreters_beside_the_bundle_or_named(play, packages, tmp_path, place):
    shutil.copytree(package_folder(packages["code"]) / "interpreters", tmp_path / place)
    options = {"interpreters": str(tmp_path / place)} if place == "elsewhere" else None
    outcome, _ = play("code", options=options)
    assert_as_recorded(outcome, "code")


def test_missing_or_stale_interpreters_are_named_before_any_request(play, packages, tmp_path):
    def refusal(options=None):
        outcome, requests = play("code", options=options)
        assert requests == {}
        return outcome["thrown"]

    folder = tmp_path.resolve() / "interpreters"
    assert refusal().startswith(
        f"UsageError: coded runs javascript code, and its interpreter is missing from {folder}. "
        "Copy the folder node_modules/coded/interpreters to that path"
    )
    shutil.copytree(package_folder(packages["code"]) / "interpreters", folder)
    (folder / "python" / "interpreter.json").write_text('{"digest": "sha256:0"}', encoding="utf-8")
    assert "runs python code, and its interpreter is of another build" in refusal()
    assert "The option interpreters must be text" in refusal({"interpreters": 7})


def test_without_a_bundler_the_corpus_is_loaded_only_for_a_search(packages, tmp_path):
    desk = packages["desk"]
    shutil.copytree(desk.installed.npm_prefix / "node_modules", tmp_path / "node_modules")
    script = """
        try { console.log(require("desk").buildPipeline().digest); }
        catch (error) { console.log(`${error.name}: ${error.message}`); }
    """

    def start_without(name):
        (tmp_path / "node_modules" / "desk" / name).write_text("{", encoding="utf-8")
        return subprocess.check_output([desk.installed.node, "-e", script], cwd=tmp_path, text=True)

    assert start_without("spec.json") == f"{desk.frozen.digest}\n"
    assert start_without("embedded.json") == (
        "UsageError: The package's embedded.json is damaged. Install it again.\n"
    )
