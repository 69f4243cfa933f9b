"""What the gateway asks of a build, who deployed it, and how a version is retired."""

import getpass

import pytest
from support.bank import write_bank
from support.gateway import Site

from twincast.emit.build import build
from twincast.emit.release import read_built_files
from twincast.verify.report.verification import write_verification


def built(folder, version="1.0.0", *, ok=None):
    release = build(write_bank(folder / version, version, "retiring"), folder / version / "dist")
    if ok is not None:
        write_verification(release, read_built_files(release), ok=ok, findings={})
    return release


@pytest.mark.parametrize("form", ["folder", "wheel", "tarball"])
def test_a_failed_build_is_refused_and_an_unverified_one_is_warned_of(tmp_path, form):
    site = Site(tmp_path)

    refused = site.command("deploy", getattr(built(tmp_path, ok=False), form))
    assert (refused.exit_code, site.report("workflows")) == (1, [])
    assert "failed verification" in refused.stderr

    warned = site.command("deploy", getattr(built(tmp_path, "1.1.0"), form))
    assert warned.exit_code == 0 and "has not been verified" in warned.stderr

    passed = site.command("deploy", getattr(built(tmp_path, "1.2.0", ok=True), form))
    assert (passed.exit_code, passed.stderr) == (0, "")


def test_the_history_says_who_did_what(tmp_path):
    site, first = Site(tmp_path), built(tmp_path, ok=True)
    site.report("deploy", first.folder, "--by", "release job 7")
    site.report("deploy", built(tmp_path, "1.1.0").folder)
    site.report("rollback", "retiring", "--by", "on call")
    site.report("retire", "retiring", "1.1.0", "--by", "on call")

    history = site.report("history", "retiring")

    assert [(each["action"], each["version"], each["verified"]) for each in history] == [
        ("deploy", "1.0.0", True),
        ("deploy", "1.1.0", False),
        ("rollback", "1.0.0", None),
        ("retire", "1.1.0", None),
    ]
    assert (history[0]["by"], history[0]["spec_digest"]) == ("release job 7", first.spec_digest)
    assert history[1]["by"].startswith(f"{getpass.getuser()}@")
    assert "on call" in site.command("history").stdout
    assert site.report("history", "other") == []


def test_a_retired_version_takes_no_new_run_but_finishes_its_own(site, gateway, tmp_path):
    first, second = built(tmp_path), built(tmp_path, "2.0.0")
    site.report("deploy", first.folder)
    token = site.token("alice", "retiring")
    current, fixed = (gateway.caller(token, path) for path in ("retiring", "retiring/1.0.0"))
    ticket, _ = fixed.question(input="pay:500:before-retiring")
    site.report("deploy", second.folder)

    site.report("retire", "retiring", "1.0.0")

    assert "retiring 1.0.0 is retired" in fixed.post({"input": "Hi"}).text
    assert fixed.answer(ticket, "accept")["structuredContent"]["stop_reason"] == "completed"
    assert current.call(input="Hi")["final_output"].startswith("v2.0.0")
    for words in (["rollback", "retiring"], ["deploy", first.folder]):
        assert "is retired" in site.command(*words).stderr
    assert "not deployed" in site.command("retire", "retiring", "3.0.0").stderr

    site.report("retire", "retiring", "1.0.0", "--undo")
    assert fixed.call(input="Hi")["final_output"].startswith("v1.0.0")
