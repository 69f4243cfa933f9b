"""What `twincast bundle` will not do, and what it leaves to the other side."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

CLOCK = "mcp-server-time==2026.10.19"


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        (["--platform", "win_amd64"], "windows-x86_64"),
        (["--python", "3.10"], "3.11 or newer"),
        (["--python", "3.12.1"], "as X.Y"),
        (["--scenarios", "nowhere"], "Correct --scenarios"),
        (["--out", "workflow.yaml"], "FILE.zip"),
    ],
)
def test_a_wrong_option_is_named_with_its_fix(twincast, tmp_path, options, fix):
    refusal = twincast("bundle", tmp_path, "--out", tmp_path / "a.zip", *options, code=2)
    assert fix in refusal["error"]


@pytest.mark.parametrize("name", ["verification.json", "plain-1.0.0-rc.1.tgz"])
def test_only_verified_files_are_bundled(twincast, plain_dist, tmp_path, name):
    dist = plain_dist()
    (dist / name).write_text("{}")
    (tmp_path / "a.zip").write_text("earlier")

    refusal = twincast("bundle", dist, "--out", tmp_path / "a.zip", code=1)

    assert name in refusal["error"] and "twincast verify" in refusal["error"]
    assert (tmp_path / "a.zip").read_text() == "earlier"


def test_servers_that_are_not_bundled_are_named(twincast, plain_dist, tmp_path, monkeypatch):
    # `lock` starts each command, so all three are the one real server under other names.
    server = shutil.which("mcp-server-time", path=Path(sys.executable).parent)
    for name in ("uvx", "own-clock"):
        (tmp_path / name).write_text(f'#!/bin/sh\nexec "{server}"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("CLOCK", server)
    entries = {
        "fetched": {"command": ["uvx", "mcp-server-time"]},
        "local": {"command": ["own-clock"]},
        "chosen": {"command": ["${CLOCK}"], "package": {"pypi": CLOCK}},
    }
    tools = {name: {"mcp": {**entry, "prefix": f"{name}_"}} for name, entry in entries.items()}

    report = twincast("bundle", plain_dist(tools=tools), "--out", tmp_path / "a.zip")

    assert sorted(need.partition(": ")[0].partition(". ")[0] for need in report["to_provide"]) == [
        f"A way to start {CLOCK}",
        "The program ${CLOCK}",
        "The program own-clock",
        "uvx, and a registry or cache that has what it fetches",
    ]
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert "The program own-clock" in archive.read("README.md").decode()
