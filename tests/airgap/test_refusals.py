"""What `twincast bundle` will not do."""

import json
import shutil
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        (["--platform", "win_amd64"], "windows-x86_64"),
        (["--python", "3.10"], "3.11 or newer"),
        (["--python", "3.12.1"], "as X.Y"),
        (["--scenarios", "nowhere"], "Correct --scenarios"),
        (["--out", "workflow.yaml"], "FILE.zip"),
    ],
)
def test_a_wrong_option_is_named_with_its_fix(twincast, tmp_path, options, fix):
    refusal = twincast("bundle", tmp_path, "--out", tmp_path / "a.zip", *options, code=2)
    assert fix in refusal["error"]


@pytest.mark.parametrize("name", ["verification.json", "plain-1.0.0-rc.1.tgz"])
def test_only_verified_files_are_bundled(twincast, plain, tmp_path, name):
    dist = shutil.copytree(plain.parent / "dist", tmp_path / "dist")
    (dist / name).write_text("{}")
    (tmp_path / "a.zip").write_text("earlier")

    refusal = twincast("bundle", dist, "--out", tmp_path / "a.zip", code=1)

    assert name in refusal["error"] and "twincast verify" in refusal["error"]
    assert (tmp_path / "a.zip").read_text() == "earlier"


def test_a_self_test_is_never_made_of_unverified_runs(twincast, plain, tmp_path):
    dist = shutil.copytree(plain.parent / "dist", tmp_path / "dist")
    record = json.loads((dist / "verification.json").read_bytes())
    record["scenarios"][0]["result"]["trace_digest"] = "sha256:other"
    (dist / "verification.json").write_text(json.dumps(record))

    assert "self-test" in twincast("bundle", dist, "--out", tmp_path / "a.zip", code=2)["error"]


def test_a_python_without_venv_can_still_bundle(plain, tmp_path):
    program = "import sys; sys.modules['venv'] = None; from twincast.cli import main; main()"
    arguments = ["bundle", plain.parent / "dist", "--out", tmp_path / "a.zip"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Collecting the dependencies for linux-" in done.stderr


def test_a_release_that_no_allowed_key_signed_is_not_bundled(twincast, plain, author, tmp_path):
    required = ["--out", tmp_path / "a.zip", "--require-signer", author.allowed]
    assert "is not signed" in twincast("bundle", plain.parent / "dist", *required, code=1)["error"]
    assert not (tmp_path / "a.zip").exists()
