"""What a build writes, keeps and removes."""

import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from twincast.emit.build import build
from twincast.emit.errors import EmitError
from twincast.emit.release import read_release
from twincast.snapshot import load_snapshot

DEPENDENCY = {"engine": "dependency"}

BUILD_WITH_UMASK = """
import os, pathlib, sys
from twincast.emit.build import build
from twincast.snapshot import load_snapshot
os.umask(0o077)
build(load_snapshot(pathlib.Path("workflow.yaml")), pathlib.Path("dist"))
"""


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def test_release_json_names_and_hashes_every_other_file(release):
    files = contents(release.folder)
    del files["release.json"]
    assert set(files) == {
        "spec.json",
        "order_desk-1.2.0rc1-py3-none-any.whl",
        "acme-order-desk-1.2.0-rc.1.tgz",
    }
    assert release.hashes == {
        name: "sha256:" + hashlib.sha256(content).hexdigest() for name, content in files.items()
    }
    assert read_release(release.folder) == release


def test_folder_time_zone_umask_and_locale_change_no_byte(
    release, awkward, write_workflow, tmp_path
):
    elsewhere = tmp_path / "다른 folder"
    shutil.copytree(write_workflow(awkward).parent, elsewhere)
    env = os.environ | {"TZ": "KST-9", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", BUILD_WITH_UMASK], cwd=elsewhere, env=env, check=True)
    assert contents(elsewhere / "dist") == contents(release.folder)


def test_a_saved_snapshot_builds_the_same_packages(release, tmp_path):
    build(load_snapshot(release.folder / "spec.json"), tmp_path)
    assert contents(tmp_path) == contents(release.folder)


def test_a_new_build_removes_the_last_one_and_nothing_else(freeze, tmp_path):
    earlier = build(freeze(package=DEPENDENCY), tmp_path)
    earlier.tarball.write_text("changed by its owner")
    (tmp_path / "other-1.0.0-py3-none-any.whl").write_text("another project")
    build(freeze(version="2.0.0"), tmp_path)
    assert set(contents(tmp_path)) == {
        "other-1.0.0-py3-none-any.whl",
        "plain-1.0.0.tgz",
        "plain-2.0.0-py3-none-any.whl",
        "plain-2.0.0.tgz",
        "release.json",
        "spec.json",
    }


def test_a_failure_half_way_leaves_the_earlier_build(freeze, tmp_path):
    build(freeze(), tmp_path)
    (tmp_path / "plain-2.0.0.tgz").mkdir()
    before = contents(tmp_path)
    with pytest.raises(EmitError, match=r"Cannot write .*plain-2\.0\.0\.tgz"):
        build(freeze(version="2.0.0"), tmp_path)
    assert contents(tmp_path) == before


def test_a_file_in_place_of_the_folder_is_named(freeze, tmp_path):
    (tmp_path / "dist").write_text("mine")
    with pytest.raises(EmitError, match=r"Cannot write .*dist"):
        build(freeze(), tmp_path / "dist")


@pytest.mark.parametrize("text", ['{"name": "mine"}', "[]", "not JSON", '{"format": 2}'])
def test_a_foreign_release_json_is_not_overwritten(freeze, tmp_path, text):
    (tmp_path / "release.json").write_text(text)
    with pytest.raises(EmitError, match=r"release\.json"):
        build(freeze(), tmp_path)
    assert contents(tmp_path) == {"release.json": text.encode()}


def test_release_json_cannot_list_a_file_outside_its_folder(release, tmp_path):
    stored = release.to_json() | {"hashes": {"../spec.json": release.hashes["spec.json"]}}
    (tmp_path / "release.json").write_text(json.dumps(stored))
    with pytest.raises(EmitError, match="is not as `twincast build` writes it"):
        read_release(tmp_path)
