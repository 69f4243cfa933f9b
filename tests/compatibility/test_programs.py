"""Programs and command lines that were written against a release, on today's packages."""

import json
import os
import shutil
import tarfile
import zipfile

import pytest

from compatibility.samples import (
    MODULE,
    NAME,
    PROGRAM_SCENARIOS,
    RELEASES,
    Programs,
    Samples,
    output_of,
    run_process,
)

# A later release's packages refuse any engine but the one that they were verified on.
_TAKES_ANY_ENGINE = Samples(RELEASES / "0.1.0")


@pytest.fixture(scope="module")
def programs(samples, tmp_path_factory):
    return Programs(samples, tmp_path_factory.mktemp("project"))


def assert_rows_as_recorded(samples, scenario, rows):
    """A later engine may announce more stages."""
    recorded = samples.expected_rows(f"program-{scenario}")
    assert [row for row in rows if row[0] != "stage" or row in recorded] == recorded


def command_lines(samples, command):
    lines = (samples.folder / "commands.txt").read_text("utf-8").splitlines()
    found = [line.split()[1:] for line in lines if line.startswith(f"{command} ")]
    assert found
    return found


@pytest.mark.parametrize("scenario", PROGRAM_SCENARIOS)
def test_the_program_sees_what_it_saw_on_the_release(samples, programs, engine, scenario, tmp_path):
    assert_rows_as_recorded(samples, scenario, programs.rows(engine, scenario, tmp_path))


def test_the_python_program_passes_mypy(programs):
    assert programs.mypy_faults() == ""


def test_the_typescript_program_passes_tsc(programs):
    assert programs.type_faults == ""


@pytest.mark.parametrize("samples", [_TAKES_ANY_ENGINE], ids=["0.1.0"])
def test_the_stored_wheel_runs_on_todays_engine(samples, tmp_path):
    """It is unpacked and not installed, because it requires the engine of its own release."""
    with zipfile.ZipFile(samples.built / samples.release["wheel_file"]) as wheel:
        wheel.extractall(tmp_path)
    installed = samples.packages.installed
    journal = shutil.copy(samples.folder / "journals" / "finished.jsonl", tmp_path)

    def run_module(*words):
        # `-m` prefers the working folder to the package that is installed.
        return run_process([installed.python, "-m", *words], tmp_path, installed.environment())

    replayed = run_module(MODULE, "replay", journal)
    assert replayed.stdout.strip() == samples.expected("finished")["final_output"], replayed.stderr
    assert f"Usage: {NAME} mcp" in run_module(f"{MODULE}.mcp", "--help").stdout


@pytest.mark.parametrize("samples", [_TAKES_ANY_ENGINE], ids=["0.1.0"])
def test_the_stored_tarball_runs_on_todays_engine(samples, tmp_path):
    """It is unpacked and not installed, because it requires the engine of its own release."""
    with tarfile.open(samples.built / samples.release["tarball_file"]) as tarball:
        tarball.extractall(tmp_path, filter="data")
    programs = Programs(samples, tmp_path / "project", npm_package=tmp_path / "package")
    assert programs.type_faults == ""
    assert_rows_as_recorded(samples, "report", programs.rows("node", "report", tmp_path))

    journal = shutil.copy(samples.folder / "journals" / "finished.jsonl", tmp_path)
    command = programs.project / "node_modules" / NAME / "command.cjs"
    replayed = run_process(["node", command, "replay", journal], tmp_path)
    assert replayed.stdout.strip() == samples.expected("finished")["final_output"], replayed.stderr


@pytest.mark.parametrize("command", ["twincast", "twincast-gateway"])
def test_the_commands_take_every_flag(samples, command, monkeypatch, tmp_path):
    # Should `--help` ever stop coming first, nothing of the user's is touched.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", os.fspath(tmp_path))
    for words in command_lines(samples, command):
        assert "Usage:" in output_of(command, *words), words


def test_a_packages_command_takes_every_flag(samples, engine):
    for words in command_lines(samples, NAME):
        finished = samples.packages.run(engine, *words)
        assert (finished.returncode, finished.stdout[:6]) == (0, "Usage:"), (words, finished.stderr)
    assert samples.release["version"] in samples.packages.run(engine, "--version").stdout


def test_the_relay_takes_its_flag(programs):
    engine = programs.project / "node_modules" / "twincast-runtime"
    command = json.loads((engine / "package.json").read_bytes())["bin"]["twincast-runtime"]
    usage = run_process(["node", engine / command, "--help"], programs.project).stdout
    assert "relay URL" in usage
    assert "--allow-http" in usage
