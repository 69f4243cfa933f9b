"""`twincast verify` as a user runs it."""

import hashlib
import io
import json
import os
import platform
import re
import shutil
import sys
import tarfile
from xml.etree import ElementTree

import pytest
from rich.console import Console
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit import engines
from twincast.emit.build import build
from twincast.verify.report.table import print_report
from twincast.verify.report.verification import NotVerifiedError, require_verified
from twincast.verify.run.observation import Observation, Problem, Verdict

MARKUP = '<script>alert("x")</script>'


def invoke(*arguments):
    return CliRunner().invoke(app, ["verify", *map(str, arguments)], catch_exceptions=False)


def verify(desk, out, *options):
    return invoke(desk.folder, "--out", out, *options)


def sha256(path):
    return "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def rewrite_tarball(release, old, new):
    """Changes text of the same length, and release.json with it, as a faulty build would."""
    before = sha256(release.tarball)
    with tarfile.open(release.tarball) as archive:
        members = [(each, archive.extractfile(each).read()) for each in archive if each.isfile()]
    assert any(old in content for _, content in members)
    with tarfile.open(release.tarball, "w:gz") as archive:
        for member, content in members:
            archive.addfile(member, io.BytesIO(content.replace(old, new)))
    listing = release.folder / "release.json"
    listing.write_text(listing.read_text().replace(before, sha256(release.tarball)))


def test_equal_packages_pass_whatever_the_users_environment_holds(desk, tmp_path, monkeypatch):
    monkeypatch.setenv("ORDERS_TOKEN", "the-users-own-token")
    monkeypatch.setenv("NODE_OPTIONS", "--require=./not-there.js")
    monkeypatch.setenv("PYTHONHOME", str(tmp_path / "not-there"))
    dist, junit = tmp_path / "dist", tmp_path / "reports" / "junit.xml"
    chosen = ["--python", sys.executable, "--node", shutil.which("node")]
    chosen += ["--jitter", 10, "--seed", 7, "--explore", 3]

    finished = verify(desk, dist, "--json", "--junit", junit, *chosen)

    assert finished.exit_code == 0, finished.output
    record = json.loads(finished.stdout)
    scenario = record["scenarios"][0]
    assert (scenario["name"], scenario["ok"], scenario["requests_equal"]) == ("shipped", True, True)
    assert scenario["result"]["tools_used"] == [{"name": "get_order", "status": "ok"}]
    assert [each["generated"] for each in record["scenarios"]] == [False, True, True, True]
    assert (record["seed"], record["interpreters"]["python"]) == (7, platform.python_version())
    assert record["wire_seed"] == 7
    assert record["coverage"]["tools"]["reached"][0]["name"] == "get_order"
    built = [path for path in dist.iterdir() if path.name != "verification.json"]
    assert record["files"] == {path.name: sha256(path) for path in built}
    assert require_verified(dist).record == record
    cases = list(ElementTree.parse(junit).iter("testcase"))
    assert [(case.get("name"), len(case)) for case in cases] == [
        (each["name"], 0) for each in record["scenarios"]
    ]


def test_an_engine_that_strays_fails_and_each_report_names_the_step(desk, tmp_path, monkeypatch):
    sound = engines.node_files()
    faulty = {
        path: text.replace('role: "system"', 'role: "sistem"') for path, text in sound.items()
    }
    monkeypatch.setattr(engines, "node_files", lambda: dict(faulty))
    release = build(desk, tmp_path / "dist")
    (tmp_path / "scenarios").mkdir()
    scenario = {"input": MARKUP + "\x01", "model": [{"say": "Hi"}], "judge": [{"polite": 1}]}
    (tmp_path / "scenarios" / "markup.json").write_text(json.dumps(scenario))
    junit, html = tmp_path / "junit.xml", tmp_path / "verify.html"

    finished = invoke(release.folder, "--explore", 0, "--junit", junit, "--html", html)

    assert finished.exit_code == 1
    difference = "node command, node mcp, node api: Step 1.model.1 differs in its body."
    lines = finished.stdout.splitlines()
    assert f"  {difference}" in lines
    assert any('"system"' in line and '"sistem"' in line for line in lines)
    assert any(line.split()[:2] == ["FAIL", "markup"] and "differ" in line for line in lines)
    assert "  With plain replies the runs differ too." in lines
    assert "python command" not in finished.stdout
    assert ElementTree.parse(junit).find(".//failure").get("message") == difference
    page = html.read_text(encoding="utf-8")
    assert re.findall("<mark>(.*?)</mark>", page)[:2] == ["y", "i"]
    assert re.findall("<ins>(.*?)</ins>", page)[:2] == ["y", "i"]
    assert 'class="differs"' in page
    assert "&lt;script&gt;" in page
    assert not re.search(r"<(script|link|img)|@import|url\([^#]|\x01", page)
    with pytest.raises(NotVerifiedError, match="failed verification"):
        require_verified(release.folder)


@pytest.mark.parametrize("package", ["wheel", "tarball"])
@pytest.mark.parametrize("place", [4, 5000, -1])
def test_a_changed_byte_in_either_package_fails(desk, tmp_path, package, place):
    path = getattr(build(desk, tmp_path), package)
    content = bytearray(path.read_bytes())
    content[place] ^= 1
    path.write_bytes(content)

    finished = invoke(tmp_path, "--junit", tmp_path / "j.xml", "--html", tmp_path / "v.html")

    assert finished.exit_code == 1
    cause = f"{path} has changed since it was built."
    assert cause in finished.stderr
    assert cause in ElementTree.parse(tmp_path / "j.xml").find(".//error").text
    assert cause in (tmp_path / "v.html").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "verification.json").read_bytes())["ok"] is False
    assert path.read_bytes() == content


def test_a_package_with_another_snapshot_fails_though_its_hash_is_listed(desk, tmp_path):
    rewrite_tarball(build(desk, tmp_path), b"/orders/", b"/ordres/")

    finished = invoke(tmp_path, "--json")

    assert finished.exit_code == 1
    assert "holds another snapshot" in json.loads(finished.stdout)["error"]


def test_a_built_folder_is_not_built_elsewhere(desk, tmp_path):
    finished = invoke(build(desk, tmp_path).folder, "--out", tmp_path / "other")

    assert finished.exit_code == 2
    assert "Remove --out" in finished.stderr


def test_a_bad_scenario_exits_2_before_anything_is_built(desk, tmp_path):
    scenario = tmp_path / "typo.yaml"
    scenario.write_text("input: Hi\ntools:\n  get_ordr: {text: ok}\n")

    finished = verify(desk, tmp_path / "dist", "--scenarios", str(scenario))

    assert finished.exit_code == 2
    assert "typo.yaml:3:" in finished.stderr
    assert not (tmp_path / "dist").exists()


def test_generated_scenarios_keep_the_report_short():
    def lines(problems):
        generated = [Verdict(f"generated/{n}", Observation("source"), problems) for n in range(200)]
        output = io.StringIO()
        print_report(Console(file=output, width=140), [], generated)
        return output.getvalue().splitlines()

    assert lines([]) == ["ok    200 generated scenarios"]
    failing = lines([Problem("route", "node command", "It crashed.")])
    assert "FAIL  200 of 200 generated scenarios. --html shows them all." in failing
    assert len(failing) < 25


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


def verify_refused(folder, *options):
    """Verifies a workflow whose model takes no temperature, and gives all that was written."""
    (folder / "workflow.yaml").write_text(
        "twincast: 1\nname: hot\nversion: 1.0.0\ndescription: Answers.\nprompt: Answer.\n"
        "model: {provider: anthropic, name: claude-opus-5-5, api_key: '${KEY}', temperature: 0}\n"
    )
    junit, html = folder / "junit.xml", folder / "verify.html"
    finished = invoke(folder, "--junit", junit, "--html", html, *options)
    record = json.loads((folder / "dist" / "verification.json").read_bytes())
    return finished, record, ElementTree.parse(junit), html.read_text(encoding="utf-8")


def test_a_pass_warns_once_of_a_refusal_and_says_that_no_run_completed(tmp_path):
    (tmp_path / "scenarios").mkdir()
    for name in ("down", "out"):
        (tmp_path / "scenarios" / f"{name}.yaml").write_text("input: Hi\nmodel: [{status: 400}]")

    finished, record, junit, page = verify_refused(tmp_path, "--explore", 0)

    assert finished.exit_code == 0, finished.output
    assert "But no run completed" in finished.output
    [refusal] = record["refusals"]
    assert (record["ok"], refusal["rule"], refusal["path"]) == (True, "sampling", "temperature")
    assert finished.stdout.count("warning: sampling: Claude 4.7 and later refuse") == 1
    [skipped] = junit.iter("skipped")
    for report in (finished.stdout, skipped.text, page):
        assert "In hot, at step 1.model.1 of `down`: temperature" in report
        assert refusal["source"] in report and "Remove it from the model" in report


def test_with_strict_a_refusal_in_a_generated_scenario_fails(tmp_path):
    finished, record, junit, _ = verify_refused(tmp_path, "--explore", 1, "--strict")

    assert finished.exit_code == 1
    assert "error: sampling: " in finished.stdout and "which fails --strict." in finished.stdout
    assert record["refusals"][0]["scenario"].startswith("generated/")
    assert junit.find(".//failure").get("message") == record["refusals"][0]["message"]
    with pytest.raises(NotVerifiedError, match="failed verification"):
        require_verified(tmp_path / "dist")
