"""A release's packages, release.json, verification.json and bundle.json, in today's commands."""

import hashlib
import shutil
import sys
from importlib.resources import files

import pytest

from compatibility.samples import read_json, report_of, run_process, states_to_publish
from twincast.emit.tarball import engine_tarball
from twincast.emit.wheel import engine_wheel

_STAND_IN = b"In place of a file that is too large to keep."


def sha256(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture
def dist(samples, tmp_path):
    """The engine's two files are not kept, so today's stand in for them, with their hashes.

    That changes the hash of release.json too. Every other byte stays as the release wrote it.
    """
    dist = shutil.copytree(samples.built, tmp_path / "dist")
    release, verification = dist / "release.json", dist / "verification.json"

    def replace_hash(record, name, content):
        stored = read_json(verification)["files"][name].removeprefix("sha256:")
        record.write_bytes(record.read_bytes().replace(stored.encode(), sha256(content).encode()))

    (dist / "engine").mkdir()
    for name in read_json(release)["hashes"]:
        if name.startswith("engine/"):
            _, content = engine_wheel() if name.endswith(".whl") else engine_tarball()
            (dist / name).write_bytes(content)
            replace_hash(release, name, content)
            replace_hash(verification, name, content)
    replace_hash(verification, release.name, release.read_bytes())
    return dist


@pytest.mark.parametrize("key", [None, "wheel_file", "tarball_file"], ids=str)
def test_diff_reads_the_built_folder_and_each_package(samples, dist, key):
    """`publish` compares a new version with the last one's package in the same way."""
    earlier = dist / samples.release[key] if key else dist
    report = report_of("twincast", "diff", earlier, samples.spec)
    assert (report["bump"], report["changes"]) == ("none", [])
    assert report["old_version"] == samples.release["version"]


def test_the_gateway_deploys_the_built_folder(samples, dist, tmp_path):
    database = ["--db", tmp_path / "gateway.db"]
    report_of("twincast-gateway", "deploy", dist, *database)
    (deployed,) = report_of("twincast-gateway", "workflows", *database)
    assert deployed["spec_digest"] == samples.release["spec_digest"]


def test_a_build_removes_the_packages_that_release_json_lists(samples, dist):
    report_of("twincast", "build", samples.workflow / "refund.yaml", "--out", dist)
    packages = [dist / samples.release[key] for key in ("wheel_file", "tarball_file")]
    assert [path for path in packages if path.exists()] == []


def test_publish_accepts_the_verification(samples, dist):
    states = states_to_publish(dist, "--with-engine")
    packages = [name for name in samples.release["hashes"] if name.endswith((".whl", ".tgz"))]
    assert states == {name.removeprefix("engine/"): "missing" for name in packages}


def test_the_installer_reads_the_files_and_the_targets_of_bundle_json(samples, tmp_path):
    """The wheels are not kept, so it must stop before it installs: its folder is in use."""
    bundle = shutil.copytree(samples.folder / "bundle", tmp_path / "bundle")
    manifest = read_json(bundle / "bundle.json")
    for name in manifest["files"]:
        if not (bundle / name).exists():
            (bundle / name).parent.mkdir(parents=True, exist_ok=True)
            (bundle / name).write_bytes(_STAND_IN)
    # `twincast bundle` copies this file as it is, but needs a package index to get that far.
    (installer,) = files("twincast").rglob("bundle/install.py")
    shutil.copyfile(installer, bundle / "install.py")
    names = ["bundle.json", *manifest["files"]]
    sums = [f"{sha256((bundle / name).read_bytes())}  {name}\n" for name in names]
    (bundle / "SHA256SUMS").write_text("".join(sums), "utf-8")

    finished = run_process([sys.executable, "install.py", tmp_path], bundle)
    assert f"Checked {len(names)} files." in finished.stdout, finished.stderr
    other_machine = f"the bundle is for {', '.join(manifest['pip_by_target'])}."
    assert "is in use." in finished.stderr or other_machine in finished.stderr, finished.stderr
