"""The double plays the shared scenarios as the loopback server does, where it has their keys."""

import json
import re
import subprocess
from contextlib import suppress

from ruamel.yaml import YAML
from support.golden import read_golden, shared_workflows
from support.packages import ROOT

from twincast.snapshot import load_snapshot
from twincast_runtime import Snapshot, UsageError
from twincast_runtime.spec import languages_of
from twincast_runtime.testing.double import ScriptedPipeline

IN_NODE = """
const { Snapshot } = require("./engine.cjs");
const { ScriptedPipeline } = require("./testing.cjs");
const exactly = (_, value, { source }) =>
  /^-?[0-9]+$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value;
const texts = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const [spec, scenarios] = texts.map((text) => JSON.parse(text, exactly));
const runs = scenarios.map((each) =>
  new ScriptedPipeline(new Snapshot(spec, "digest"), each).run(each.input, { caller: each.caller }),
);
const members = ["trace_digest", "error", "code", "message"];
Promise.all(runs).then((results) => console.log(JSON.stringify(results, members)));
"""
# The double leaves these options to the test, and these scenarios are about what it has not got.
OPTIONS = {"files", "history", "state", "session", "earlier", "approve"}
NEEDS_A_NETWORK = re.compile(r"\$\{|\bstall\b|\bdelay\b|listed-hosts|unset-base-url")
FIELDS = ("stop_reason", "final_output", "tools_used", "criteria_applied")


def playable(folder, spec):
    """By name, each scenario that has only keys of the double, with its pipeline."""
    for path in sorted((folder / "scenarios").glob("*.yaml")):
        text = path.read_text("utf-8")
        scenario = YAML(typ="safe", pure=True).load(text)
        if not OPTIONS & scenario.keys() and not NEEDS_A_NETWORK.search(path.stem + text):
            with suppress(UsageError):
                yield path.stem, (scenario, ScriptedPipeline(Snapshot(spec, "digest"), scenario))


def test_the_results_are_the_recorded_ones_in_both_engines():
    count = 0
    for folder in shared_workflows():
        frozen, recorded = load_snapshot(folder), read_golden(folder)["scenarios"]
        plays = {} if languages_of(frozen.spec) else dict(playable(folder, frozen.spec))
        given = json.dumps([frozen.text, json.dumps([each for each, _ in plays.values()])])
        dist = ROOT / "node-runtime" / "dist"
        in_node = json.loads(
            subprocess.check_output(
                ["node", "--harmony-json-parse-with-source", "-e", IN_NODE],
                input=given.encode(),
                cwd=dist,
            )
        )
        for (name, (scenario, pipeline)), twin in zip(plays.items(), in_node, strict=True):
            result = pipeline.run(scenario["input"], caller=scenario.get("caller"))
            assert [result[field] for field in FIELDS] == [
                recorded[name][field] for field in FIELDS
            ], name
            assert (result.trace_digest, result.error) == (twin["trace_digest"], twin["error"]), (
                name
            )
        count += len(plays)
    assert count > 120
