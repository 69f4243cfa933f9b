"""`twincast sign`, and who counts as a signer, with the real ssh-keygen."""

import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.signing import make_key, ssh_keygen
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit.build import build
from twincast.emit.release import read_built_files
from twincast.verify.report.verification import write_verification
from twincast_gateway.cli import app as gateway


def sign(dist, key):
    return CliRunner().invoke(app, ["sign", str(dist), "--key", str(key)], catch_exceptions=False)


@pytest.fixture
def key(tmp_path):
    return make_key(tmp_path, "author@example.com")


@pytest.fixture
def passed(freeze, tmp_path):
    release = build(freeze(), tmp_path / "dist")
    write_verification(release, read_built_files(release), ok=True, findings={})
    return release


@pytest.fixture
def signed(passed, key):
    assert sign(passed.folder, key.private).exit_code == 0
    return passed


@pytest.fixture
def deploy(tmp_path):
    def requiring(path, allowed, *options):
        words = ["deploy", path, "--require-signer", allowed, *options, "--db", tmp_path / "g.db"]
        done = CliRunner().invoke(gateway, [*map(str, words), "--json"], catch_exceptions=False)
        report = json.loads(done.stdout)
        assert (done.exit_code == 0) == report["ok"]
        assert f"{tempfile.gettempdir()}/twincast-" not in report.get("error", "")
        return report.get("signer") or report["error"]

    return requiring


def test_the_statement_is_in_toto_and_ssh_keygen_alone_checks_it(signed, key):
    path = signed.folder / "statement.json"
    statement = json.loads(path.read_bytes())
    names = [
        signed.wheel_file,
        signed.tarball_file,
        "spec.json",
        "release.json",
        "verification.json",
    ]
    assert statement["_type"] == "https://in-toto.io/Statement/v1"
    assert {each["name"]: each["digest"]["sha256"] for each in statement["subject"]} == {
        name: hashlib.sha256((signed.folder / name).read_bytes()).hexdigest() for name in names
    }
    check = [
        "-Y",
        "verify",
        "-f",
        key.allowed,
        "-I",
        key.name,
        "-n",
        "twincast",
        "-s",
        f"{path}.sig",
    ]
    subprocess.run(["ssh-keygen", *check], input=path.read_bytes(), check=True)


def test_the_signer_is_named_for_the_folder_and_for_each_package(signed, key, deploy):
    paths = (signed.folder, signed.wheel, signed.tarball)
    assert [deploy(path, key.allowed) for path in paths] == [key.name] * 3


def test_a_build_after_the_signature_is_refused(signed, freeze, key, deploy):
    again = build(freeze(prompt="Be rude."), signed.folder)
    write_verification(again, read_built_files(again), ok=True, findings={})
    for path in (again.folder, again.wheel):
        assert f"{key.name} signed {again.folder}, but not with" in deploy(path, key.allowed)


@pytest.mark.parametrize("name", ["verification.json", "evaluation.json"])
def test_a_record_that_was_not_signed_is_refused(signed, key, deploy, name):
    (signed.folder / name).write_text("{}")
    assert f"but not with {name}" in deploy(signed.folder, key.allowed)


def test_a_signed_record_that_is_gone_is_refused(passed, key, deploy):
    (passed.folder / "evaluation.json").write_text('{"ok": false}')
    assert sign(passed.folder, key.private).exit_code == 0
    (passed.folder / "evaluation.json").unlink()
    assert "with a file that is gone" in deploy(passed.folder, key.allowed)


def test_an_edited_statement_is_refused(signed, key, deploy):
    with (signed.folder / "statement.json").open("a") as statement:
        statement.write(" ")
    assert "has changed since it was signed" in deploy(signed.folder, key.allowed)


def test_another_key_an_expired_one_and_a_revoked_one_are_refused(signed, key, deploy, tmp_path):
    assert "is not allowed by" in deploy(signed.folder, make_key(tmp_path, "other").allowed)

    expired = tmp_path / "expired"
    expired.write_text(f'{key.name} valid-before="20200101" {key.public.read_text()}')
    assert "is not allowed by" in deploy(signed.folder, expired)

    ssh_keygen("-k", "-f", tmp_path / "revoked.krl", key.public)
    for revoked in (key.public, tmp_path / "revoked.krl"):
        assert "is revoked in" in deploy(signed.folder, key.allowed, "--revoked", revoked)


@pytest.mark.parametrize(
    ("validity", "told"), [("+1d", "kim@example.com"), ("-2d:-1d", "not allowed")]
)
def test_a_certificate_counts_while_it_is_valid(passed, key, deploy, tmp_path, validity, told):
    authority, allowed = make_key(tmp_path, "authority"), tmp_path / "allowed"
    ssh_keygen(
        "-s", authority.private, "-I", "kim", "-n", "kim@example.com", "-V", validity, key.public
    )
    allowed.write_text(f"*@example.com cert-authority {authority.public.read_text()}")
    assert sign(passed.folder, f"{key.private}-cert.pub").exit_code == 0
    assert told in deploy(passed.folder, allowed)


def test_files_that_went_through_a_windows_editor_mean_the_same(signed, key, deploy, tmp_path):
    other = make_key(tmp_path, "other")
    for path in (key.allowed, key.public, other.public, signed.folder / "statement.json.sig"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert deploy(signed.folder, key.allowed, "--revoked", other.public) == key.name
    assert "is revoked in" in deploy(signed.folder, key.allowed, "--revoked", key.public)


def test_a_public_key_in_place_of_the_list_names_the_form(signed, key, deploy):
    assert "whose lines must read `NAME KEY-TYPE KEY`" in deploy(signed.folder, key.public)


def test_only_a_verified_build_is_signed_and_only_with_a_key(passed, key):
    assert "There is no key" in sign(passed.folder, Path("nowhere")).stderr
    assert "could not sign" in sign(passed.folder, key.allowed).stderr
    (passed.folder / "verification.json").unlink()
    assert "have not been verified" in sign(passed.folder, key.private).stderr
    assert not list(passed.folder.glob("statement*"))
