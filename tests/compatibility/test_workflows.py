"""A release's workflow, lock, scenarios and snapshot, on today's compiler and engines."""

import functools

import pytest

from compatibility.samples import ROOT, read_json, report_of, without_additions, workflow_keys
from twincast.snapshot import load_snapshot
from twincast.source.document import read_document
from twincast.verify.run.runner import run_from_source
from twincast.verify.scenario import Scenario


@pytest.fixture(scope="module")
def verify(samples, tmp_path_factory):
    @functools.cache
    def verify_once(source):
        options = ["--out", tmp_path_factory.mktemp("dist"), "--explore=0"]
        scenarios = samples.workflow / "scenarios"
        return report_of("twincast", "verify", source, "--scenarios", scenarios, *options)

    return verify_once


def test_both_packages_of_the_snapshot_give_the_results_that_the_release_gave(samples, verify):
    """`verify` holds each package to the run from source, whose results it reports."""
    recorded = read_json(samples.built / "verification.json")
    report = verify(samples.spec)
    assert (report["ok"], report["spec_digest"]) == (True, recorded["spec_digest"])
    # That release's own packages misread some wire shapes, so its snapshots meet none.
    assert (report["wire_seed"] is None) == ("revision" not in read_json(samples.spec))
    scenarios = recorded["scenarios"]
    assert without_additions(report["scenarios"], scenarios) == scenarios


def test_the_workflow_compiles_with_its_lock_and_passes_its_scenarios(samples, verify):
    """Its trace digests may change, since a later compiler may word a request differently."""
    digest = report_of("twincast", "check", samples.workflow)["spec_digest"]
    # While the workflow compiles to the stored snapshot, one verification serves both tests.
    is_unchanged = digest == samples.release["spec_digest"]
    report = verify(samples.spec if is_unchanged else samples.workflow)
    assert (report["ok"], report["spec_digest"]) == (True, digest)


def test_a_package_describes_the_snapshot_as_the_release_did(samples, engine):
    recorded = samples.expected("inspect")
    described = {**samples.result_of(engine, "inspect"), "engine": recorded["engine"]}
    assert without_additions(described, recorded) == recorded


def test_every_workflow_key_still_exists(samples):
    recorded = (samples.folder / "workflow-keys.txt").read_text("utf-8").splitlines()
    assert recorded
    assert set(recorded) - workflow_keys() == set()


def test_a_report_of_the_first_release_is_worded_and_titled_as_it_was():
    """A model may read either: the message in a calling agent, and the title in a later turn."""
    release = ROOT / "shared-fixtures" / "releases" / "0.1.0"
    script = read_document(release / "workflow" / "scenarios" / "report.yaml").data
    changes = {
        "refused": {"tools": {"count_cases": {"status": 401}}},
        "emptied": {
            "model": [{"call": {"count_cases": {"month": "2026-04"}}}, *script["model"]],
            "tools": {"count_cases": [{"json": []}, {"status": 401}]},
        },
        "invented": {"title": [{"say": "Returns of Alice"}]},
    }
    scenarios = {
        name: Scenario.model_validate({**script, "expect": {}, **change})
        for name, change in changes.items()
    }
    verdicts = run_from_source(load_snapshot(release / "built" / "spec.json"), scenarios)
    refused, emptied, invented = (verdict.reference.result for verdict in verdicts)
    assert refused["error"]["message"].endswith("no data tool returned a list of rows.")
    assert [use["status"] for use in emptied["tools_used"]] == ["ok", "error"]
    assert emptied["stop_reason"] == "completed"
    assert invented["artifacts"][0]["title"] == "Returns of Alice"


def test_an_empty_report_of_the_first_release_completes_after_a_blocked_repeat():
    workflow = ROOT / "shared-fixtures" / "releases" / "0.1.0" / "workflow"
    script = read_document(workflow / "scenarios" / "report.yaml").data
    script |= {"model": [script["model"][0], *script["model"]], "expect": {}}
    scenario = Scenario.model_validate({**script, "tools": {"count_cases": {"json": []}}})
    [verdict] = run_from_source(load_snapshot(workflow), {"repeated": scenario})
    result = verdict.reference.result
    assert [use["status"] for use in result["tools_used"]] == ["ok", "blocked"]
    assert result["stop_reason"] == "completed"
