"""A release's sample of a workflow inside an application, and its evaluated and signed build."""

import shutil

import pytest

from compatibility.samples import (
    RELEASES,
    Programs,
    Samples,
    evaluate_application,
    read_json,
    report_of,
    states_to_publish,
    without_additions,
)


@pytest.fixture(
    scope="module", params=sorted(RELEASES.glob("*/application")), ids=lambda path: path.parent.name
)
def samples(request):
    return Samples(request.param)


@pytest.fixture(scope="module")
def programs(samples, tmp_path_factory):
    return Programs(samples, tmp_path_factory.mktemp("project"))


@pytest.fixture
def dist(samples, tmp_path):
    return shutil.copytree(samples.built, tmp_path / "dist")


def test_the_program_resumes_the_stored_runs_and_continues_from_the_stored_state(
    samples, programs, engine, tmp_path
):
    state = shutil.copytree(samples.folder / "state", tmp_path / "state")
    assert programs.run(engine, [state], tmp_path) == samples.expected_rows("program")


def test_the_programs_pass_mypy_and_tsc(programs):
    assert (programs.mypy_faults(), programs.type_faults) == ("", "")


def test_the_snapshot_gives_the_results_that_the_release_gave(samples, tmp_path):
    options = ["--scenarios", samples.workflow / "scenarios", "--out", tmp_path, "--explore=0"]
    scenarios = report_of("twincast", "verify", samples.spec, *options)["scenarios"]
    recorded = read_json(samples.built / "verification.json")["scenarios"]
    assert without_additions(scenarios, recorded) == recorded


def test_publish_accepts_the_signature_and_the_evaluation(samples, dist):
    signers = samples.folder / "allowed_signers"
    states = states_to_publish(dist, "--require-eval", "--require-signer", signers)
    assert states == {samples.release[key]: "missing" for key in ("wheel_file", "tarball_file")}


def test_a_new_evaluation_is_compared_with_the_stored_one(samples, tmp_path):
    stored = samples.built / "evaluation.json"
    report = evaluate_application(samples, "--against", stored, "--out", tmp_path)
    figures = ["spec_digest", "graded", "passed", "pass_rate"]
    assert [report["old"][key] for key in figures] == [read_json(stored)[key] for key in figures]
    assert (report["regressed"], report["improved"]) == ([], [])
