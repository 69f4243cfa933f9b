"""From the author's key to an answer of the gateway, and from one version to the next."""

import json
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_an_ordinary_user_checks_installs_deploys_and_gets_an_answer(
    twincast, author, closed, tmp_path
):
    dist, bundle = tmp_path / "dist", tmp_path / "clerk.zip"
    twincast("verify", HERE / "clerk", "--out", dist, "--explore=1")
    twincast("sign", dist, "--key", author.private)
    signing = ["--sign", author.private, "--require-signer", author.allowed]
    twincast("bundle", dist, "--out", bundle, "--with-gateway", *signing)

    receiver = [Path(sys.executable).resolve(), "-S", HERE / "receiver.py"]
    done = closed(*receiver, bundle, author.allowed, author.name, programs=("ssh-keygen",))

    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["user"], report["interfaces"]) == (65534, ["lo"])
    for fact in ("1234 won", "fourteen days", "T10:00:00+09:00"):
        assert fact in report["result"]["final_output"]
    [deployed] = report["history"]
    assert (deployed["signer"], deployed["verified"]) == (author.name, True)
    assert (report["reach"]["altered"], report["reach"]["unchecked"]) == (None, None)
    assert "there is no other" in report["audit"]
    assert (tmp_path / "clerk/record/dist/statement.json.sig").is_file()


def test_upgrade_rollback_and_removal_leave_the_other_version_whole(
    bundle_plain, plain, install, closed, tmp_path
):
    opt = tmp_path / "opt"
    versions = {"1.0.0-rc.1": plain, "1.1.0": bundle_plain("1.1.0")}
    for version, bundle in versions.items():
        shutil.unpack_archive(bundle, tmp_path / version)
        installed = install(tmp_path / version, opt / version, programs=())
        assert installed.returncode == 0, installed.stderr
        shutil.rmtree(tmp_path / version)

    def switch(version):
        assert closed(shutil.which("ln"), "-sfn", version, opt / "current").returncode == 0
        return json.loads(closed(opt / "current/bin/plain", "inspect", "--json").stdout)["version"]

    assert [switch(each) for each in ("1.1.0", "1.0.0-rc.1")] == ["1.1.0", "1.0.0-rc.1"]
    shutil.rmtree(opt / "1.1.0")
    assert install(opt / "current/record", opt / "current", "--check", programs=()).returncode == 0
    assert list((tmp_path / "home").iterdir()) == []
