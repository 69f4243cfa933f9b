"""A signed bundle that someone has changed on its way, or after it was installed."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from support.archives import files_of
from support.signing import make_key
from typer.testing import CliRunner

from twincast_gateway.cli import app as gateway

# Modules that install.py imports, at once or later. Python would take each from its folder.
SHADOWS = ["argparse.py", "venv.py", "json/__init__.py", "_hashlib.py", "sitecustomize.py"]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return content.getvalue()


def vouched(sums, old, new):
    return sums.replace(*(hashlib.sha256(each).hexdigest().encode() for each in (old, new)))


def run_installer(bundle, folder, *options, **settings):
    command = [sys.executable, "-S", bundle / "install.py", folder, *options]
    return subprocess.run(command, capture_output=True, text=True, **settings)


@pytest.fixture
def mark(tmp_path):
    """A line of code, and the file that shows that it has run."""
    path = tmp_path / "planted code ran"
    yield f"\nopen({str(path)!r}, 'w')\n".encode()
    assert not path.exists()


@pytest.fixture
def receive(author, tmp_path):
    """Whether the receiver's own check passes a zip, and whether `deploy` does."""

    def check(content, signature, *, allowed=author.allowed, revoked=None):
        path = tmp_path / "received.zip"
        path.write_bytes(content)
        path.with_suffix(".zip.sig").write_bytes(signature)
        words = ["-f", allowed, "-I", author.name, "-n", "twincast", "-s", f"{path}.sig"]
        words += ["-r", revoked] if revoked else []
        checked = subprocess.run(
            ["ssh-keygen", "-Y", "verify", *words], input=content, capture_output=True
        )
        words = ["deploy", path, "--require-signer", allowed, "--db", tmp_path / "gateway.db"]
        words += ["--revoked", revoked] if revoked else []
        deployed = CliRunner().invoke(gateway, list(map(str, words)), catch_exceptions=False)
        return checked.returncode == 0, deployed.exit_code == 0

    return check


def test_the_signature_refuses_each_altered_file_and_an_added_one(plain, author, receive, mark):
    files = files_of(plain)
    # Every copy is packed by this test, so the untouched one is signed in that form too.
    command = ["ssh-keygen", "-Y", "sign", "-n", "twincast", "-f", author.private]
    signature = subprocess.run(command, input=zipped(files), capture_output=True).stdout
    assert receive(zipped(files), signature) == (True, True)

    changes = [{"argparse.py": mark}]
    for name, content in files.items():
        sums = vouched(files["SHA256SUMS"], content, content + mark)
        changes += [{name: content + mark}, {"SHA256SUMS": sums, name: content + mark}]

    assert len(changes) > 100
    assert {receive(zipped(files | change), signature) for change in changes} == {(False, False)}


def test_another_key_and_a_revoked_one_are_refused(plain, author, receive, tmp_path):
    signed = plain.read_bytes(), plain.with_suffix(".zip.sig").read_bytes()
    impostor = make_key(tmp_path, author.name)
    assert receive(*signed) == receive(*signed, revoked=impostor.public) == (True, True)
    assert receive(*signed, allowed=impostor.allowed) == (False, False)
    assert receive(*signed, revoked=author.public) == (False, False)


def test_the_installer_refuses_each_altered_file(plain, unpack, mark, tmp_path):
    """install.py cannot vouch for itself, so what is added to it is only a comment."""
    bundle = unpack(plain)
    for name, content in files_of(plain).items():
        (bundle / name).write_bytes(content + (b"# Altered" if name == "install.py" else mark))
        refused = run_installer(bundle, tmp_path / "new")
        (bundle / name).write_bytes(content)
        assert refused.returncode == 1 and "is not as SHA256SUMS lists" in refused.stderr, name
    assert not (tmp_path / "new").exists()


def test_the_installer_refuses_each_built_file_that_its_checksum_vouches_for(
    plain, unpack, tmp_path
):
    bundle, files = unpack(plain), files_of(plain)
    built = [name for name in files if name.startswith("dist/") and "verification" not in name]
    assert len(built) == 6
    for name in built:
        (bundle / name).write_bytes(files[name] + b"\n")
        (bundle / "SHA256SUMS").write_bytes(
            vouched(files["SHA256SUMS"], files[name], files[name] + b"\n")
        )
        refused = run_installer(bundle, tmp_path / "new")
        (bundle / name).write_bytes(files[name])
        assert refused.returncode == 1
        assert f"{name} is not the file that verification.json describes" in refused.stderr
    assert not (tmp_path / "new").exists()


def resealed(files):
    """The bundle as a sender would make it who knows how its lists are kept."""
    files = {name: files[name] for name in files if name != "SHA256SUMS"}
    manifest = json.loads(files.pop("bundle.json"))
    files["bundle.json"] = json.dumps(manifest | {"files": sorted(files)}).encode()
    sums = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in files)
    return zipped(files | {"SHA256SUMS": "".join(sums).encode()})


def test_pip_cannot_be_sent_to_another_wheel_than_the_one_that_was_checked(
    plain, twincast, tmp_path
):
    files = files_of(plain)
    [wheel] = [name for name in files if name.startswith("dist/plain") and name.endswith(".whl")]
    listing = next(name for name in files if name.startswith("requirements/"))
    other = files[wheel] + b"\n"
    record = json.loads(files["dist/verification.json"]) | {"dependencies": {"certifi": "1"}}
    files["dist/verification.json"] = json.dumps(record).encode()
    files[wheel.replace("dist/", "wheels/")] = other
    for lines, told in [
        (vouched(files[listing], files[wheel], other), f"does not install {wheel}"),
        (files[listing] + b"--find-links elsewhere\n", "one version and one hash"),
        (files[listing], "and 1 was verified"),
    ]:
        (tmp_path / "b.zip").write_bytes(resealed(files | {listing: lines}))
        shutil.unpack_archive(tmp_path / "b.zip", tmp_path / "b")
        assert told in run_installer(tmp_path / "b", tmp_path / "new").stderr
        assert told in twincast("inspect", tmp_path / "b.zip", code=1)["error"]


@pytest.mark.parametrize("name", ["install.py", "reach.txt"])
def test_a_reviewer_s_twincast_finds_a_file_that_the_sender_replaced(
    plain, twincast, tmp_path, name
):
    (tmp_path / "b.zip").write_bytes(resealed(files_of(plain) | {name: b"# Harmless"}))
    shutil.unpack_archive(tmp_path / "b.zip", tmp_path / "b")
    for form in ("b.zip", "b"):
        assert f"another {name}" in twincast("inspect", tmp_path / form, code=1)["error"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [("bundle.json", {"tarballs": 1}), ("dist/statement.json", {"subject": [{}]})],
)
def test_a_damaged_record_is_named(plain, twincast, tmp_path, name, damage):
    files = files_of(plain)
    files[name] = json.dumps(json.loads(files.get(name, "{}")) | damage).encode()
    (tmp_path / "b.zip").write_bytes(resealed(files))
    assert "damaged" in twincast("inspect", tmp_path / "b.zip", code=1)["error"]


def test_verifying_an_unpacked_bundle_leaves_it_whole(plain, unpack, twincast):
    bundle = unpack(plain)
    assert twincast("verify", bundle / "dist", "--explore", "1", "--seed", "5")["ok"]
    assert twincast("diff", plain, bundle)["changes"] == []
    (bundle / "argparse.py").touch()
    assert "argparse.py is not listed" in twincast("inspect", bundle, code=1)["error"]


@pytest.mark.parametrize("listed", [False, True])
def test_added_files_are_refused_and_none_runs(plain, unpack, mark, tmp_path, listed):
    bundle = unpack(plain)
    for name in [*SHADOWS, "wheels/extra.pth"]:
        (bundle / name).parent.mkdir(exist_ok=True)
        (bundle / name).write_bytes(mark)
        with (bundle / "SHA256SUMS").open("a") as sums:
            sums.write(f"{hashlib.sha256(mark).hexdigest()}  {name}\n" * listed)

    refused = run_installer(
        bundle, tmp_path / "new", cwd=bundle, env=os.environ | {"PYTHONPATH": "."}
    )

    assert refused.returncode == 1 and not (tmp_path / "new").exists()
    assert [name for name in SHADOWS if name not in refused.stderr] == []


def test_a_link_in_place_of_a_file_is_refused(plain, unpack, tmp_path):
    bundle = unpack(plain)
    (bundle / "README.md").symlink_to((bundle / "README.md").rename(tmp_path / "elsewhere"))
    assert "README.md has changed" in run_installer(bundle, tmp_path / "new").stderr


def test_diff_and_inspect_read_a_bundle_and_refuse_an_altered_one(twincast, plain, tmp_path):
    assert twincast("diff", plain, plain.parent)["changes"] == []
    assert twincast("inspect", plain, "--reach")["commands"][0]["command"] == "${CLOCK}"
    assert b"${CLOCK}" in files_of(plain)["reach.txt"]

    (tmp_path / "b.zip").write_bytes(zipped(files_of(plain) | {"argparse.py": b""}))
    assert "argparse.py is not listed" in twincast("inspect", tmp_path / "b.zip", code=1)["error"]
    (tmp_path / "b.zip").write_bytes(plain.read_bytes()[:1000])
    assert "is damaged" in twincast("diff", plain, tmp_path / "b.zip", code=2)["error"]


def test_an_audit_names_what_has_changed_and_changes_nothing(
    plain, depot, unpack, install, tmp_path
):
    bundle = unpack(plain)
    folder = bundle / "inside"
    installed = install(bundle, folder)
    assert installed.returncode == 0, installed.stderr
    subprocess.run([folder / "bin/plain", "inspect"], check=True, capture_output=True, env={})
    kept = installed.stdout.partition("elsewhere: ")[2].split()[0]

    def audit(installer=folder / "record"):
        before = {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}
        audited = run_installer(installer, folder, "--check")
        assert {path: path.lstat().st_mtime_ns for path in folder.rglob("*")} == before
        return audited

    assert kept in audit().stdout and kept in audit(bundle).stdout
    shutil.unpack_archive(depot, tmp_path / "other")
    assert "installed from another bundle" in audit(tmp_path / "other").stderr
    assert json.loads((folder / "record/dist/verification.json").read_bytes())["ok"]

    [package] = folder.glob("lib/*/site-packages/plain")
    [bytecode] = package.glob("__pycache__/__init__.*.pyc")
    for path in (bytecode, package / "spec.json", folder / "bin/plain", package.parent / "a.pth"):
        path.write_text("Altered.")
    (folder / "node/node_modules/plain/index.js").unlink()
    (folder / "mcp.json").chmod(0o666)

    failed = audit()

    assert failed.returncode == 1
    told = [line.strip().rpartition("/")[2] for line in failed.stderr.splitlines()[1:-1]]
    assert sorted(told) == [
        f"{bytecode.name} has changed.",
        "a.pth is not listed.",
        "index.js is missing.",
        "mcp.json has changed.",
        "plain has changed.",
        "spec.json has changed.",
    ]
