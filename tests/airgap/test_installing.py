"""install.py, on a machine whose only network is loopback."""

import hashlib
import json
import shutil
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def replace_and_vouch(bundle, name, content):
    """Changes a file as if the bundle had been made with it."""
    old, new = (
        hashlib.sha256(each).hexdigest() for each in ((bundle / name).read_bytes(), content)
    )
    (bundle / name).write_bytes(content)
    sums = bundle / "SHA256SUMS"
    sums.write_text(sums.read_text().replace(old, new))


def test_both_packages_answer_over_mcp_with_http_rag_and_bundled_servers(
    depot, unpack, install, closed, tmp_path
):
    bundle, folder = unpack(depot), tmp_path / "창고 1"
    installed = install(bundle, folder)
    assert installed.returncode == 0, installed.stderr
    assert installed.stdout.count("replayed 2 of 2 journals") == 2
    assert installed.stdout.count("can run code in python") == 2
    shutil.rmtree(bundle)

    scenario = HERE / "depot" / "scenarios" / "every-tool.yaml"
    spec = depot.parent / "dist" / "spec.json"
    asked = closed(sys.executable, HERE / "client.py", spec, scenario, folder / "mcp.json")
    assert asked.returncode == 0, asked.stderr
    report = json.loads(asked.stdout)
    assert report["interfaces"] == ["lo"]
    audited = install(folder / "record", folder, "--check")
    assert audited.returncode == 0, audited.stderr
    assert list(report["runs"]) == ["depot", "depot-node"]
    for run in report["runs"].values():
        assert run["result"]["final_output"] == "On shelf 7."
        assert [tool["status"] for tool in run["result"]["tools_used"]] == ["ok"] * 4
        assert [each["passed"] for each in run["result"]["criteria_applied"]] == [True]
        for fact in ("shelf-7", "fourteen days", "T10:00:00+09:00", "1234"):
            assert fact in run["seen"]


def test_packages_that_depend_on_the_engine_install_with_it(plain, unpack, install, tmp_path):
    bundle = unpack(plain)
    # As a transfer through Windows and a look in the Finder may leave it.
    sums = bundle / "SHA256SUMS"
    sums.write_bytes(b"\xef\xbb\xbf" + sums.read_bytes().replace(b"\n", b"\r\n"))
    (bundle / "wheels" / ".DS_Store").write_bytes(b"\0")

    installed = install(bundle, "relative")

    assert installed.returncode == 0, installed.stderr
    assert installed.stdout.count("replayed 1 of 1 journals") == 2
    assert "Not in this bundle: The program ${CLOCK}" in installed.stdout
    assert list((tmp_path / "relative").glob("lib/*/site-packages/twincast_runtime"))


@pytest.mark.parametrize(
    "pattern", ["wheels/regress-*", "dist/*.tgz", "journals/*", "bundle.json", "SHA256SUMS"]
)
@pytest.mark.parametrize("damage", ["changed", "missing"])
def test_a_damaged_file_is_refused_before_anything_is_installed(
    plain, unpack, install, tmp_path, pattern, damage
):
    bundle = unpack(plain)
    [file] = bundle.glob(pattern)
    if damage == "missing":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:-1].rpartition(b"\n")[0])

    refused = install(bundle, tmp_path / "new")

    assert refused.returncode == 1
    assert file.name in refused.stderr and "Nothing was installed" in refused.stderr
    assert refused.stdout == ""
    assert not (tmp_path / "new").exists()


def test_a_failed_self_test_leaves_the_folder_as_it_was(plain, unpack, install, tmp_path):
    bundle = unpack(plain)
    [journal] = json.loads((bundle / "bundle.json").read_bytes())["journals"]
    altered = (bundle / journal).read_bytes().replace(b'"text":"', b'"text":"Altered. ')
    replace_and_vouch(bundle, journal, altered)
    (tmp_path / "empty").mkdir()

    failed = install(bundle, tmp_path / "empty", programs=())

    assert failed.returncode == 1
    assert "only the Python package is installed" in failed.stdout
    assert "failed its self-test" in failed.stderr and journal in failed.stderr
    assert list((tmp_path / "empty").iterdir()) == []


def test_a_folder_that_is_in_use_is_not_touched(plain, unpack, install, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("keep")

    refused = install(unpack(plain), tmp_path / "mine")

    assert refused.returncode == 1 and "is in use" in refused.stderr
    assert [file.name for file in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_a_server_from_npm_is_refused_without_node(depot, unpack, install, tmp_path):
    refused = install(unpack(depot), tmp_path / "new", programs=())
    assert refused.returncode == 1 and "server-everything@2026.8.31 runs on Node" in refused.stderr
    assert not (tmp_path / "new").exists()


def test_a_bundle_for_another_machine_says_what_to_ask_for(plain, unpack, install, tmp_path):
    bundle = unpack(plain)
    manifest = (bundle / "bundle.json").read_bytes().replace(b'"linux-', b'"other-')
    replace_and_vouch(bundle, "bundle.json", manifest)

    refused = install(bundle, tmp_path / "new")

    assert refused.returncode == 1 and "--platform linux-" in refused.stderr
    assert not (tmp_path / "new").exists()
