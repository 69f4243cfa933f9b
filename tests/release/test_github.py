"""The project's GitHub Actions files, and the one that `twincast init --github` writes."""

import re
import subprocess

import pytest
from services.programs import find_program
from support.packages import ROOT
from typer.testing import CliRunner

from twincast.cli import app
from twincast_runtime.version import VERSION

RELEASE = ".github/workflows/release.yml"


def init(folder):
    return CliRunner().invoke(app, ["init", str(folder), "--github"])


def written(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def files(tmp_path):
    assert init(tmp_path).exit_code == 0
    return [tmp_path / RELEASE, *(ROOT / ".github/workflows").iterdir()]


def test_actionlint_finds_nothing(files):
    actionlint = find_program("actionlint", "actionlint")
    done = subprocess.run([actionlint, *files], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_each_action_is_pinned_to_one_commit_everywhere(files):
    uses = {use for file in files for use in re.findall(r"uses: (?!\./)(\S+)", file.read_text())}
    assert [use for use in uses if not re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", use)] == []
    assert len(uses) == len({use.partition("@")[0] for use in uses}) > 0


def test_a_new_project_gets_the_starter_and_this_version_of_twincast(files, tmp_path):
    assert {RELEASE, "workflow.yaml"} < written(tmp_path)
    assert f"twincast=={VERSION} " in files[0].read_text()


def test_an_existing_workflow_gets_only_the_release_file_and_only_once(tmp_path):
    (tmp_path / "workflow.yml").write_text("mine")
    assert init(tmp_path).exit_code == 0
    assert written(tmp_path) == {RELEASE, "workflow.yml"}
    (tmp_path / RELEASE).write_text("edited")
    assert init(tmp_path).exit_code == 2
    assert (tmp_path / RELEASE).read_text() == "edited"
