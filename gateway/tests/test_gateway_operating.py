"""The operator's commands and configuration."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from support.bank import write_bank
from support.gateway import Site, eventually
from support.packages import ROOT

from twincast.emit.build import build
from twincast_gateway.store.tables import REVISION, schema


def test_deploy_and_rollback_need_no_restart_and_running_calls_keep_their_version(
    site, gateway, bank, tmp_path
):
    first, second = (
        build(write_bank(tmp_path / version, version, "branch"), tmp_path / version / "dist")
        for version in ("1.0.0", "2.0.0-rc.1")
    )
    token = site.token("alice", "branch")
    current, fixed = (gateway.caller(token, path) for path in ("branch", "branch/1.0.0"))
    assert current.post({}).status_code == fixed.post({}).status_code == 404

    def version(caller):
        return caller.call(input="Hi")["final_output"].split()[0]

    assert "caller_env: ACCOUNT_KEY" in site.command("deploy", first.wheel.parent).stdout
    running = current.start_and_hang_up(input="hold:deploy balance")
    eventually(lambda: bank.held["deploy"])
    assert site.report("deploy", second.wheel)["previous"] == "1.0.0"
    assert site.report("deploy", second.tarball)["previous"] == "2.0.0-rc.1"
    assert (version(current), version(fixed)) == ("v2.0.0-rc.1", "v1.0.0")
    bank.release("deploy")
    assert current.finish(running)["final_output"].startswith("v1.0.0")

    site.report("rollback", "branch")
    assert version(current) == "v1.0.0"
    assert "none to return to" in site.command("rollback", "branch").stderr
    assert "It has: " in site.command("rollback", "branch", "3.0.0").stderr
    listed = [each for each in site.report("workflows") if each["workflow"] == "branch"]
    assert [each["current"] for each in listed] == [True, False]

    changed = write_bank(tmp_path / "changed", "1.0.0", "branch", "limits: {iterations: 3}")
    refused = site.command("deploy", build(changed, tmp_path / "changed" / "dist").wheel)
    assert (refused.exit_code, "A version never changes" in refused.stderr) == (2, True)


def test_lists_show_tokens_and_runs_but_no_secret(site, alice):
    run_id = alice.call(input="Hi")["run_id"]
    assert run_id in site.command("runs", "--caller=alice", "--state=finished").stdout
    assert site.report("runs", "--workflow=nothing") == []
    _, name, secret = alice.token.split("_")
    listed = site.command("token", "list").stdout
    assert (name in listed, secret in listed) == (True, False)
    assert "Did you mean `bank`?" in site.command("token", "create", "a", "--workflow=bnak").stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["deploy", "nothing.whl"], "Cannot read nothing.whl"),
        (["deploy", __file__], "neither a wheel"),
        (["rollback", "nothing"], "not deployed"),
        (["token", "revoke", "nothing"], "no such token"),
        (["token", "create", "a\nb", "--workflow=bank"], "printable"),
        (["runs", "nothing"], "no run nothing"),
        (["runs", "--cancel"], "need a RUN_ID"),
        (["serve", "--http", "8000"], "--http takes HOST:PORT"),
        (["serve", "--config", "nothing.yaml"], "cannot be read"),
    ],
)
def test_wrong_usage_is_explained(site, words, cause):
    finished = site.command(*words)
    assert (finished.exit_code, cause in finished.stderr) == (2, True), finished.output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("workflows:\r\n  bank:\r\n    envs: {}", ":3:5: error unknown-key"),
        ("workflows: {bank: {env: {A: '${NEVER_SET}'}}}", "Set NEVER_SET in the gateway's"),
        ("oauth: {issuer: 'https://login.example.com'}", "`oauth` needs `url`"),
        ("oauth: {issuer: 'http://login.example.com'}", "https address"),
        ("twincast-gateway: 2", "must be 1"),
    ],
)
def test_a_mistake_in_the_configuration_is_reported_at_its_line(tmp_path, text, cause):
    site = Site(tmp_path)
    site.config.write_bytes(text.encode("utf-8-sig"))
    finished = site.command("serve", "--config", site.config)
    assert (finished.exit_code, cause in finished.stderr) == (2, True), finished.output


def test_a_database_that_cannot_be_used_is_left_alone(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("These are notes. " * 100)
    newer = Site(tmp_path)
    newer.report("runs")
    with closing(sqlite3.connect(newer.db, isolation_level=None)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    for db, cause in [
        (str(notes), "not a database"),
        (newer.db, "schema 9999"),
        ("mysql://user:hunter2@host/db", "--db takes"),
    ]:
        finished = Site(tmp_path, db=db).command("runs")
        assert (finished.exit_code, cause in finished.stderr) == (2, True), finished.output
        assert "hunter2" not in finished.stderr
    assert notes.read_text() == "These are notes. " * 100


def test_the_migrations_make_the_tables_that_the_code_expects(site):
    def compare(connection):
        context = MigrationContext.configure(connection)
        return context.get_current_revision(), compare_metadata(context, schema)

    assert site.query(compare) == (REVISION, [])
    assert os.name == "nt" or os.stat(site.db).st_mode & 0o077 == 0


def test_without_its_extra_the_command_says_how_to_install_it():
    program = (
        "import sys; sys.modules['sqlalchemy'] = None;"
        "from twincast_gateway.__main__ import main; main()"
    )
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert finished.returncode == 2
    assert 'pip install "twincast[gateway]"' in finished.stderr


def test_the_first_sample_of_the_manual_runs_as_it_stands(tmp_path, bank):
    page = (ROOT / "docs/guides/gateway.md").read_text("utf-8")
    configuration, session = re.findall(r"(?s)```\w+\n(.*?)```", page)[:2]
    install, *commands, serve = map(str.split, re.findall(r"(?m)^\$ (.+)", session))
    assert install[:2] == ["pip", "install"]
    env = {**os.environ, "TWINCAST_STATE_DIR": str(tmp_path)}
    for program, *words in commands:
        command = [sys.executable, "-m", program.replace("-", "_"), *words]
        token = subprocess.check_output(command, cwd=tmp_path, env=env, text=True).strip()

    site = Site(tmp_path, db=str(tmp_path / "gateway" / "gateway.db"))
    assert serve == ["twincast-gateway", "serve", "--config", site.config.name]
    site.config.write_text(configuration.replace("8080", str(bank.server_port)), "utf-8")
    with site.serving("--runners", "1") as gateway:
        result = gateway.caller(token, "ticket-summary").call(input="fail:sample")
    assert (result["stop_reason"], "sample" in bank.failed) == ("model_error", True)
