"""Today's gateway on a release's database and configuration, and at that release's routes."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from compatibility.samples import NAME, SESSION, serving, without_additions
from twincast_gateway.store.tables import schema


def restored_site(samples, folder):
    site = samples.gateway_site(folder)
    with closing(sqlite3.connect(site.db)) as database:
        database.executescript((samples.folder / "gateway" / "gateway.sql").read_text("utf-8"))
    return site


@pytest.fixture(scope="module")
def recorded(samples):
    return samples.expected("gateway")


@pytest.fixture(scope="module")
def playback(samples):
    with samples.playing("refund") as playback:
        yield playback


@pytest.fixture(scope="module")
def replica(samples, playback, tmp_path_factory):
    with serving(restored_site(samples, tmp_path_factory.mktemp("site")), playback) as replica:
        yield replica


def test_the_commands_list_the_versions_the_tokens_and_the_runs(samples, recorded, tmp_path):
    site = restored_site(samples, tmp_path)
    listings = {words: site.report(*words.split()) for words in recorded["listings"]}
    assert without_additions(listings, recorded["listings"]) == recorded["listings"]


def test_the_paused_run_resumes_and_makes_its_write_once(replica, playback, recorded):
    """The caller was asked before the upgrade, and answers after it."""
    caller = replica.caller(recorded["token"], NAME)
    before = Counter(playback.attempts())
    assert caller.call(run_id=recorded["resumed"]["run_id"])["pending"]["tool"] == "refund/pay"
    result = caller.answer(recorded["ticket"], "accept")["structuredContent"]
    assert without_additions(result, recorded["resumed"]) == recorded["resumed"]
    again = caller.answer(recorded["ticket"], "accept")["structuredContent"]
    assert again["error"]["code"] == "not_paused"
    assert Counter(playback.attempts()) - before == recorded["attempts"]


def test_a_new_run_is_shown_the_stored_conversation(replica, playback, recorded):
    replica.caller(recorded["token"], NAME).call(input=playback.input, session=SESSION)
    assert recorded["finished"]["final_output"] in playback.requests["3.model.1"][-1].body.decode()


def test_a_kept_answer_is_served_at_its_version(samples, replica, recorded):
    caller = replica.caller(recorded["token"], f"{NAME}/{samples.release['version']}")
    result = caller.call(run_id=recorded["finished"]["run_id"])
    assert without_additions(result, recorded["finished"]) == recorded["finished"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/health", '"status":"ok"'),
        ("/console/", "<html"),
        (f"/.well-known/oauth-protected-resource/w/{NAME}/mcp", '"scopes_supported":["returns"]'),
    ],
)
def test_the_open_routes_answer(replica, path, text):
    response = replica.http.get(replica.url + path)
    assert response.status_code == 200
    assert text in response.text


def test_the_metrics_keep_their_names(replica):
    (line,) = replica.log("serving_metrics")
    text = replica.http.get(f"http://127.0.0.1:{line['port']}/metrics").text
    names = {line.split()[2] for line in text.splitlines() if line.startswith("# TYPE")}
    assert names >= {
        "twincast_runs_total",
        "twincast_run_seconds",
        "twincast_active_runs",
        "twincast_tool_calls_total",
        "twincast_model_tokens_total",
        "twincast_refusals_total",
    }


def test_the_migrated_tables_are_those_that_the_code_expects(samples, tmp_path):
    def compare(connection):
        return compare_metadata(MigrationContext.configure(connection), schema)

    assert restored_site(samples, tmp_path).query(compare) == []
