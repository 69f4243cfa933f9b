"""A `verify` that does not finish withdraws its earlier reports, and harms no other file."""

import shutil
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from twincast.cli import app
from twincast.emit.build import build
from twincast.emit.release import read_built_files
from twincast.verify import procedure
from twincast.verify.report import page
from twincast.verify.report.findings import Findings
from twincast.verify.report.verification import require_verified
from twincast.verify.run.observation import Observation, Verdict

REPORTS = ["--html", "page.html", "--junit=junit.xml"]
RELEASED_PAGE = (
    "<!doctype html>\n<title>Passed: desk</title>\n"
    "<footer>Written by <code>twincast verify</code>. The model and the services…</footer>"
)


def verify(*arguments):
    return CliRunner().invoke(app, ["verify", *arguments])


@pytest.fixture
def passed(desk, tmp_path, monkeypatch):
    """The files of a pass. No package is installed or run, since only the files matter here."""

    def passing(frozen, out, settings, *_):
        release = build(frozen, out)
        written = [Verdict("only", Observation("source"), [])]
        return Findings(release, read_built_files(release), settings, written=written)

    shutil.copy(desk.folder / "workflow.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(procedure, "verify_workflow", passing)
        patch.setattr(page, "html_page", lambda _: RELEASED_PAGE)
        assert verify(".", *REPORTS, "--json").exit_code == 0
    require_verified(tmp_path / "dist")
    return tmp_path


def assert_reports_are_withdrawn(folder):
    assert "<title>Not finished" in (folder / "page.html").read_text("utf-8")
    error = ElementTree.parse(folder / "junit.xml").find(".//error")
    assert "has not finished" in error.get("message")


@pytest.mark.parametrize("target", [".", "workflow.yaml"])
def test_a_broken_workflow(passed, target):
    (passed / "workflow.yaml").write_text("twincast: 1\nnam: typo\n")

    assert verify(target, *REPORTS).exit_code == 2
    assert_reports_are_withdrawn(passed)


@pytest.mark.parametrize("ending", [KeyboardInterrupt, RuntimeError])
def test_an_interruption_or_a_crash(passed, monkeypatch, ending):
    def ended(*_):
        # A process that is killed here has no chance to tidy up.
        assert_reports_are_withdrawn(passed)
        raise ending

    monkeypatch.setattr(procedure, "verify_dist", ended)

    finished = verify("dist", *REPORTS)

    assert finished.exit_code != 0 and not isinstance(finished.exception, AssertionError)
    require_verified(passed / "dist")


@pytest.mark.parametrize("wrong", [[".", "--explore", "-1"], [".", "--explor"], [], ["gone.yaml"]])
def test_a_wrong_command_line(passed, wrong):
    assert verify(*wrong, *REPORTS).exit_code == 2
    assert_reports_are_withdrawn(passed)


def test_asking_for_help_changes_nothing(passed):
    assert verify(*REPORTS, "--help").exit_code == 0
    assert (passed / "page.html").read_text("utf-8") == RELEASED_PAGE


def test_the_record_of_unchanged_packages_outlives_a_mistake(passed):
    """Whoever received the folder may lack the scenarios to make the record again."""
    record = (passed / "dist" / "verification.json").read_bytes()

    assert verify("dist", "--scenarios", "gone").exit_code == 2
    assert verify("page.html").exit_code == 2
    assert require_verified(passed / "dist").record_content == record


@pytest.mark.parametrize("option", ["--html", "--junit"])
@pytest.mark.parametrize(
    "content", ["notes", "<!doctype html><p>Passed", '<?xml version="1.0"?><testsuites name="x"/>']
)
def test_a_file_that_verify_did_not_write_is_kept_until_there_is_a_report(passed, option, content):
    (passed / "mine").write_text(content)

    assert verify("nowhere", option, "mine").exit_code == 2
    assert verify("--no-such-option", option, "mine").exit_code == 2
    assert (passed / "mine").read_text() == content
