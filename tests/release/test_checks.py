"""What `twincast publish` finds out before it uploads anything."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from services.registries import running_pypiserver
from support.loopback import in_background
from support.other_interpreter import from_another_twincast
from support.signing import make_key

from twincast.emit.archives import write_zip

SCOPED = {"package": "{npm: '@acme/desk'}"}
OTHER_PROMPT = ("in one line. Begin", "briefly. Begin")


@pytest.fixture(scope="module")
def released(publisher, passed):
    """Version 1.1.0 of desk is out. Its scope leads elsewhere, which --npm has to overrule."""
    release = passed("desk", "1.1.0", **SCOPED)
    elsewhere = {"npm_config_@acme:registry": publisher.pypi.url}
    done = publisher.publish(release.folder, env=elsewhere)
    assert done.returncode == 0, done.stderr
    assert f"Both install, and run {release.spec_digest} on engine" in done.stdout
    return release


@pytest.fixture
def refusal(publisher):
    def publish(release, *options, code=1, env=None):
        before = publisher.stored()
        done = publisher.invoke(*publisher.arguments(release.folder), *options, env=env)
        assert done.exit_code == code, done.output
        assert publisher.stored() == before
        return done.stderr

    return publish


def test_a_used_version_with_other_bytes_is_refused(released, passed, refusal):
    error = refusal(passed("desk", "1.1.0", OTHER_PROMPT, **SCOPED))
    assert f"with other bytes, in {released.wheel_file}" in error
    assert f"with other bytes, in {released.tarball_file}" in error
    assert error.endswith("Nothing was uploaded.\n")


def test_a_rebuild_with_another_interpreter_is_refused_with_both_digests(
    publisher, passed, refusal
):
    code = ("{matches: '^Summary: '}", "{javascript: 'export const main = () => true'}")
    first = passed("coded", "1.0.0", code)
    done = publisher.publish(first.folder)
    assert done.returncode == 0, done.stderr
    again = passed("coded", "1.0.0", code, change=from_another_twincast)
    published, rebuilt = (each.interpreters["javascript"] for each in (first, again))
    assert f"its interpreter for javascript is {published} and not {rebuilt}" in refusal(again)


def test_a_bump_that_is_too_small_is_refused(released, passed, refusal):
    error = refusal(passed("desk", "1.1.1", OTHER_PROMPT, **SCOPED))
    assert "minor  The prompt changed." in error
    assert "Set `version` to 1.2.0." in error


def test_an_unverified_build_is_refused(passed, refusal):
    release = passed("unverified", "1.0.0")
    (release.folder / "verification.json").unlink()
    assert "have not been verified" in refusal(release)


def test_a_file_that_changed_after_verification_is_refused(passed, refusal):
    release = passed("changed", "1.0.0")
    release.tarball.write_bytes(release.tarball.read_bytes() + b"\0")
    assert "has changed since it was built" in refusal(release)


def test_after_a_release_that_is_not_twincast_s_only_a_major_version_fits(
    publisher, passed, refusal
):
    wheel = write_zip({"by_hand.py": b""})
    (publisher.pypi.storage / "by_hand-1.4.0-py3-none-any.whl").write_bytes(wheel)
    assert "the change is major. Set `version` to 2.0.0." in refusal(passed("by-hand", "1.5.0"))


def test_a_registry_that_does_not_answer_stops_both_uploads(publisher, passed, refusal):
    publisher.pypi.stop()
    try:
        error = refusal(passed("early", "1.0.0"))
    finally:
        publisher.pypi.start()
    assert f"PyPI at {publisher.pypi.url} cannot be read: the connection failed." in error


def test_wrong_credentials_are_named_for_both_registries_and_not_shown(publisher, passed, refusal):
    wrong = "not-the-password"
    token = f"npm_config_{publisher.npm.url.removeprefix('http:')}:_authToken"
    error = refusal(passed("locked", "1.0.0"), env={"TWINE_PASSWORD": wrong, token: wrong})
    assert f"npm at {publisher.npm.url} cannot be read" in error
    assert "Check TWINE_USERNAME and TWINE_PASSWORD" in error
    assert wrong not in error


def test_a_later_twincast_s_release_asks_for_an_upgrade(publisher, passed, refusal):
    wheel = write_zip(
        {
            "later/spec.json": b'{"format": 2}',
            "later/_engine/version.py": b'VERSION = "99.0.0"',
            "later-1.0.0.dist-info/METADATA": b"Name: later",
        }
    )
    (publisher.pypi.storage / "later-1.0.0-py3-none-any.whl").write_bytes(wheel)
    error = refusal(passed("later", "1.1.0"))
    assert "built by twincast 99.0.0" in error and "Upgrade twincast." in error
    assert "major" not in error


def test_a_wrong_password_is_found_first_where_reading_needs_none(passed, refusal, tmp_path):
    with running_pypiserver(tmp_path, guarded="update") as index:
        wrong = {"TWINE_PASSWORD": "not-the-password"}
        error = refusal(passed("open", "1.0.0"), "--pypi", index.url, env=wrong)
        assert index.stored() == {}
    assert "Check TWINE_USERNAME and TWINE_PASSWORD" in error
    assert error.endswith("Nothing was uploaded.\n")


def test_a_signer_can_be_required(publisher, passed, refusal, tmp_path):
    release, key = passed("signed", "1.0.0"), make_key(tmp_path, "author@example.com")
    required = ["--require-signer", key.allowed]
    assert "is not signed" in refusal(release, *required)
    assert publisher.invoke("sign", release.folder, "--key", key.private).exit_code == 0
    assert "revoked" in refusal(release, *required, "--revoked", key.public)
    done = publisher.invoke(*publisher.arguments(release.folder), *required, "--dry-run")
    assert (done.exit_code, "signed by author@example.com" in done.stdout) == (0, True)


class Parrot(BaseHTTPRequestHandler):
    """A registry that fails, and repeats the credential that it was sent."""

    def do_GET(self):
        heard = f"Cannot use {self.headers['authorization']}"
        self.send_response(400, heard)
        self.end_headers()
        self.wfile.write(json.dumps({"error": heard}).encode())

    def log_message(self, *_):
        pass


def test_a_credential_that_a_registry_repeats_is_not_shown(publisher, passed, refusal):
    with in_background(HTTPServer(("127.0.0.1", 0), Parrot)) as parrot:
        place = f"//127.0.0.1:{parrot.server_port}/"
        token = {f"npm_config_{place}:_authToken": "a-token-for-the-parrot"}
        urls = ["--pypi", f"http:{place}", "--npm", f"http:{place}"]
        error = refusal(passed("parrot", "1.0.0"), *urls, env=token)
    assert "Cannot use Bearer [secret]" in error
    assert error.count("[secret]") >= 2


def test_an_address_that_is_no_index_does_not_make_a_version_look_free(publisher, passed, refusal):
    error = refusal(passed("astray", "1.0.0"), "--pypi", f"{publisher.pypi.url}astray/far/off")
    assert "There is no package index at" in error


@pytest.mark.parametrize(
    ("option", "url", "cause"),
    [
        ("--pypi", "", "takes an http(s) address"),
        ("--npm", "{npm}", "holds a credential"),
    ],
)
def test_a_bad_address_is_wrong_usage(publisher, passed, refusal, option, url, cause):
    url = url.format(npm=publisher.npm.url.replace("//", f"//me:{publisher.secrets[0]}@"))
    assert f"{option} {cause}" in refusal(passed("usage", "1.0.0"), option, url, code=2)


def test_a_dry_run_plans_a_backport_from_the_usual_settings_and_uploads_nothing(
    publisher, released, passed
):
    before = publisher.stored()
    done = publisher.invoke("publish", passed("desk", "1.0.5", **SCOPED).folder, "--dry-run")
    assert (done.exit_code, publisher.stored()) == (0, before)
    assert f"would go to npm at {publisher.npm.url}, tagged `release-1.0`." in done.stdout
    assert f"would go to PyPI at {publisher.pypi.url}." in done.stdout
