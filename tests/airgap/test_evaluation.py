"""A bundle carries the evaluation of its packages, and no other."""

import hashlib
import json
import shutil
import zipfile

import pytest
from support.evaluated import write_evaluation
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit.release import read_release

RECORD = "dist/evaluation.json"


@pytest.fixture
def bundle_with(plain, tmp_path):
    def bundle(**changes):
        dist = shutil.copytree(plain.parent / "dist", tmp_path / "dist")
        write_evaluation(read_release(dist), **changes)
        out = tmp_path / "again.zip"
        done = CliRunner().invoke(app, ["bundle", str(dist), "--out", str(out), "--json"])
        assert done.exit_code == 0, done.output
        return out, json.loads(done.stdout)["evaluation"], done.stderr

    return bundle


@pytest.mark.parametrize(
    ("ok", "outcome", "said"),
    [(True, "passed", "8 of 8 cases passed."), (False, "failed", "did not pass")],
)
def test_the_record_travels_byte_for_byte(bundle_with, tmp_path, ok, outcome, said):
    out, reported, warnings = bundle_with(ok=ok)
    content = (tmp_path / RECORD).read_bytes()
    assert reported == outcome and "evaluation" not in warnings
    with zipfile.ZipFile(out) as archive:
        assert archive.read(RECORD) == content
        line = f"{hashlib.sha256(content).hexdigest()}  {RECORD}\n"
        assert line.encode() in archive.read("SHA256SUMS")
        assert RECORD in json.loads(archive.read("bundle.json"))["files"]
        assert said.encode() in archive.read("README.md")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"spec_digest": "sha256:other"}, "about another build"), ({"files": None}, "is not as")],
)
def test_a_stale_or_damaged_record_is_left_out_with_a_warning(bundle_with, plain, changes, cause):
    out, reported, warnings = bundle_with(**changes)
    assert (reported, out.read_bytes()) == (None, plain.read_bytes())
    assert "left out" in warnings and cause in warnings
