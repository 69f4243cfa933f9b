"""The `twincast` command, as a process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ECHO = Path(__file__).with_name("workflows") / "echo.yaml"


@pytest.fixture
def twincast(tmp_path):
    def run(*arguments, env=None, stdin=""):
        return subprocess.run(
            [sys.executable, "-m", "twincast", *arguments],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )

    return run


def test_init_writes_a_workflow_that_checks_builds_and_runs(twincast, model, tmp_path):
    done = twincast("init", "new/desk")
    assert done.returncode == 0
    assert f"twincast eval {Path('new/desk')} {Path('new/desk/cases.yaml')}\n" in done.stdout
    checked = json.loads(twincast("check", "new/desk", "--json").stdout)
    assert (checked["ok"], checked["diagnostics"]) == (True, [])
    built = json.loads(twincast("build", "new/desk", "--json").stdout)
    assert built["spec_digest"] == checked["spec_digest"]
    for kind in ("wheel", "tarball"):
        assert (tmp_path / built[kind]).parent.samefile(tmp_path / "new/desk/dist")
    done = twincast("run", "new/desk", env=model.variables, stdin="Summary: 안녕\n")
    assert (done.returncode, done.stdout) == (0, "Summary: 안녕\n")


def test_init_never_overwrites(twincast, tmp_path):
    (tmp_path / "workflow.yaml").write_text("mine")
    done = twincast("init")
    assert done.returncode == 2
    assert "workflow.yaml" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_init_keeps_a_data_set_that_is_there(twincast, tmp_path):
    (tmp_path / "cases.yaml").write_text("mine")
    done = twincast("init")
    assert (done.returncode, (tmp_path / "cases.yaml").read_text()) == (0, "mine")
    assert "Kept cases.yaml" in done.stdout
    assert (tmp_path / "workflow.yaml").is_file()


@pytest.mark.parametrize("arguments", [["inspect"], ["run", "안녕", "--json", "--caller", "ops"]])
def test_a_workflow_behaves_as_its_package_does(twincast, command_of, model, arguments):
    done = twincast(arguments[0], ECHO, *arguments[1:], env=model.variables)
    assert done.returncode == 0
    assert done.stdout == command_of("echo", "node").run(*arguments).stdout.decode()


def test_a_paused_run_says_where_the_command_to_resume_it_is(twincast, model, tmp_path):
    variables = {**model.variables, "TWINCAST_STATE_DIR": str(tmp_path)}
    done = twincast("run", ECHO.with_name("gated.yaml"), "Hi", env=variables)
    assert done.returncode == 3
    *_, how, where = done.stderr.splitlines()
    assert "gated-desk resume" in how
    assert "twincast build" in where


def test_a_bad_workflow_gets_diagnostics_and_builds_nothing(twincast, tmp_path):
    (tmp_path / "workflow.yaml").write_bytes(ECHO.read_bytes() + b"limitz: {}\n")
    done = twincast("build", ".")
    assert (done.returncode, done.stdout) == (2, "")
    assert "limitz" in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "dist").exists()
    report = json.loads(twincast("check", ".", "--json").stdout)
    assert (report["ok"], len(report["diagnostics"])) == (False, 1)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["check", "absent.yaml"], "absent.yaml"),
        (["build", ECHO, "--out", "file/dist"], "file"),
        (["init", "file"], "file"),
        (["run", ECHO, "hi"], "LLM_URL"),
    ],
)
def test_what_a_user_can_correct_is_named_without_a_traceback(twincast, tmp_path, arguments, named):
    (tmp_path / "file").touch()
    done = twincast(*arguments, env={"LLM_URL": ""})
    assert done.returncode == 2
    assert named in done.stderr
    assert "Traceback" not in done.stderr


def test_starting_loads_neither_the_compiler_nor_an_engine(twincast):
    done = twincast("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "verify" in done.stdout
    assert "typer" in loaded
    assert not loaded & {"pydantic", "jinja2", "httpx", "mcp", "twincast_runtime", "numpy", "scipy"}
