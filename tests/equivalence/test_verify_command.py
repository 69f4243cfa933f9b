"""`twincast verify` as a user runs it."""

import io
import json
import os
import shutil
import sys
import tarfile

import pytest
from typer.testing import CliRunner

import twincast.emit.build
from twincast.cli import app


def verify(desk, out, *options):
    return CliRunner().invoke(app, ["verify", str(desk.folder), "--out", str(out), *options])


def rewrite_tarball(path, old, new):
    """Changes text of the same length wherever the tarball has it."""
    with tarfile.open(path) as archive:
        members = [(each, archive.extractfile(each).read()) for each in archive if each.isfile()]
    assert any(old in content for _, content in members)
    with tarfile.open(path, "w:gz") as archive:
        for member, content in members:
            archive.addfile(member, io.BytesIO(content.replace(old, new)))


def test_equal_packages_pass_whatever_the_users_environment_holds(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("ORDERS_TOKEN", "the-users-own-token")
    monkeypatch.setenv("NODE_OPTIONS", "--require=./not-there.js")
    monkeypatch.setenv("PYTHONHOME", str(tmp_path / "not-there"))

    finished = verify(desk, tmp_path, "--json", "--jitter", "10", "--seed", "7")

    assert finished.exit_code == 0, finished.output
    (scenario,) = json.loads(finished.stdout)["scenarios"]
    assert (scenario["name"], scenario["ok"], scenario["requests_equal"]) == ("shipped", True, True)
    assert scenario["result"]["tools_used"] == [{"name": "get_order", "status": "ok"}]


def test_a_corrupt_package_fails_and_the_step_is_named(desk, tmp_path, monkeypatch):
    build = twincast.emit.build.build

    def build_and_corrupt(frozen, out):
        release = build(frozen, out)
        rewrite_tarball(release.tarball, b"/orders/", b"/ordres/")
        return release

    monkeypatch.setattr(twincast.emit.build, "build", build_and_corrupt)

    finished = verify(desk, tmp_path)

    assert finished.exit_code == 1
    lines = finished.stdout.splitlines()
    assert "  node command, node mcp: Step 2.tool.get_order.1 differs in its target." in lines
    assert any("GET /orders/0012" in line and "GET /ordres/0012" in line for line in lines)
    assert any(line.split()[:2] == ["FAIL", "shipped"] and "differ" in line for line in lines)
    assert "python command" not in finished.stdout


def test_a_bad_scenario_exits_2_before_anything_is_built(desk, tmp_path):
    scenario = tmp_path / "typo.yaml"
    scenario.write_text("input: Hi\ntools:\n  get_ordr: {text: ok}\n")

    finished = verify(desk, tmp_path / "dist", "--scenarios", str(scenario))

    assert finished.exit_code == 2
    assert "typo.yaml:3:" in finished.stderr
    assert not (tmp_path / "dist").exists()


def test_no_scenarios_is_not_a_pass(desk, tmp_path):
    finished = verify(desk, tmp_path / "dist", "--scenarios", str(tmp_path))

    assert finished.exit_code == 2
    assert "There are no scenarios in" in finished.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for Node is a shell script.")
@pytest.mark.parametrize(
    ("version", "message"),
    [
        (None, "Node is needed to run the tarball, and is not on PATH"),
        ("20.18.3", "is Node 20.18.3, which is too old"),
        ("22.1.0", "npm is needed to install the tarball, and is not on PATH"),
    ],
)
def test_a_missing_or_old_node_is_named(desk, tmp_path, monkeypatch, version, message):
    if version:
        node = tmp_path / "node"
        node.write_text(f"#!{shutil.which('sh')}\necho {version} {node}\n")
        node.chmod(0o755)
    monkeypatch.setenv("PATH", os.fspath(tmp_path))

    finished = verify(desk, tmp_path / "dist")

    assert finished.exit_code == 2
    assert message in finished.stderr
    assert "Install Node 20.19 or newer" in finished.stderr
