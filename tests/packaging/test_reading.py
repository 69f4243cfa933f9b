"""Reading a snapshot back out of what `twincast build` wrote, and out of what it did not."""

import gzip
import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.packages import ROOT

from twincast.diagnostics import WorkflowError
from twincast.emit import reading
from twincast.emit.archives import write_tar_gz, write_zip
from twincast.emit.build import build
from twincast.emit.reading import read_package, read_snapshot
from twincast.snapshot import load_snapshot
from twincast_runtime.errors import UsageError
from twincast_runtime.version import VERSION

STARTER = ROOT / "compiler/src/twincast/cli/starter"


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return build(load_snapshot(STARTER), tmp_path_factory.mktemp("dist"))


def test_every_form_gives_the_same_snapshot(starter):
    forms = [STARTER, starter.folder, starter.folder / "spec.json", starter.wheel, starter.tarball]
    assert {read_snapshot(form).digest for form in forms} == {starter.spec_digest}
    assert {read_package(form).engine_version for form in forms[-2:]} == {VERSION}


def test_a_built_folder_with_a_changed_file_is_refused(starter, tmp_path):
    folder = shutil.copytree(starter.folder, tmp_path / "dist")
    (folder / starter.wheel_file).write_bytes(b"other")
    with pytest.raises(UsageError, match=r"\.whl has changed since it was built"):
        read_snapshot(folder)


def test_a_built_folder_with_another_workflow_s_tarball_is_refused(starter, release, tmp_path):
    folder = shutil.copytree(starter.folder, tmp_path / "dist")
    shutil.copy(release.tarball, folder / starter.tarball_file)
    listing = folder / "release.json"
    ours, theirs = (each.hashes[each.tarball_file] for each in (starter, release))
    listing.write_text(listing.read_text("utf-8").replace(ours, theirs), "utf-8")
    with pytest.raises(UsageError, match=r"\.tgz holds another snapshot than spec\.json"):
        read_snapshot(folder)


def test_a_package_that_was_cut_short_is_called_damaged(starter):
    for path in (starter.wheel, starter.tarball):
        with pytest.raises(UsageError, match="is damaged"):
            read_package(path, path.read_bytes()[:5000])


def test_another_tool_s_package_is_refused():
    wheel = write_zip({"six.py": b"", "six-1.0.dist-info/METADATA": b"Name: six\n"})
    tarball = write_tar_gz({"package/package.json": b"{}"}, executable=set())
    for name, content in (("six.whl", wheel), ("left-pad.tgz", tarball)):
        with pytest.raises(UsageError, match=f"{name} is not a workflow's package"):
            read_package(Path(name), content)


def test_a_tarball_with_two_snapshots_is_refused(starter):
    unpacked = io.BytesIO(gzip.decompress(starter.tarball.read_bytes()))
    with tarfile.open(fileobj=unpacked, mode="a") as tarball:
        tarball.add(starter.folder / "spec.json", "package/spec.json")
    with pytest.raises(UsageError, match="is not a workflow's package"):
        read_package(starter.tarball, gzip.compress(unpacked.getvalue(), 1))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("spec.json", lambda text: text.replace(b'"description":"', b'"description":"Other. ', 1)),
        ("embedded.json", lambda text: text.replace(b"description", b"Description", 1)),
        ("embedded.json", lambda text: text.replace(b"sha256:", b"sha256:0", 1)),
        ("embedded.json", lambda text: text[:-9]),
        ("embedded.json", lambda text: None),
    ],
)
def test_a_tarball_must_run_the_snapshot_that_it_shows(starter, name, change):
    with tarfile.open(starter.tarball) as tarball:
        files = {each.name: tarball.extractfile(each).read() for each in tarball}
    files[f"package/{name}"] = change(files[f"package/{name}"])
    kept = {path: data for path, data in files.items() if data and "node_modules" not in path}
    with pytest.raises(UsageError, match=r"embedded\.json holds another snapshot than its spec"):
        read_package(starter.tarball, write_tar_gz(kept, executable=set()))


def test_the_snapshot_inside_is_validated(starter):
    with zipfile.ZipFile(starter.wheel) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    name = f"{starter.module}/spec.json"
    files[name] = files[name].replace(b'"guards":[]', b'"guards":7')
    with pytest.raises(WorkflowError, match="invalid-snapshot: `guards`"):
        read_package(starter.wheel, write_zip(files))


def test_a_small_file_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_PACKAGE_BYTES", 2**20)
    zeros = bytes(2**20 + 1)
    for name, content in (
        ("a.whl", write_zip({"a/spec.json": zeros})),
        ("a.tgz", gzip.compress(zeros)),
    ):
        with pytest.raises(UsageError, match="more than 1 MiB"):
            read_package(Path(name), content)
