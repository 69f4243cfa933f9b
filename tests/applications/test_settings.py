"""The application's HTTP client, and the engine's settings in an `env` option."""

import gzip
import threading

import pytest

from .hotel import Reply, says

OK = Reply([b"cancelled"], headers=())


def test_the_lent_client_sends_the_same_requests(application, hotel):
    runs = []
    for client in (False, True):
        squeezed = Reply([gzip.compress(b"cancelled")], headers=[("content-encoding", "gzip")])
        hotel.play(Reply([], 503), says(cancel_room={"room": "7"}), squeezed, says("Done."))
        result = application.run(client=client).result
        assert [each.headers["x-client"] for each in hotel.requests] == [
            (client and "lent") or None
        ] * 4
        runs.append((result, [(each.path, each.body) for each in hotel.requests]))
    assert runs[0] == runs[1] and runs[0][0]["final_output"] == "Done."


def test_deltas_come_through_the_lent_client_and_leaving_hangs_up(application, hotel):
    hotel.play(says("Good ", threading.Event()))
    assert application.run(by="astream", client=True, leave_at="text_delta").deltas == ["Good "]
    assert hotel.hung_up.wait(30)


def test_the_lent_client_follows_no_redirect_to_another_origin(application, hotel):
    elsewhere = hotel.url.replace("127.0.0.1", "localhost")
    hotel.play(Reply([], 307, [("location", f"{elsewhere}/moved")]), says("Moved."))
    assert "redirect" in application.run(client=True).result["error"]["message"]
    assert len(hotel.requests) == 1


def test_the_address_rule_holds_for_the_lent_client(application, hotel):
    hotel.play(says(cancel_room={"room": "7"}), says("Done."))
    told = application.run(client=True, env={"TWINCAST_ALLOW_LOCAL": "127.0.0.1:1"})
    assert told.result["tools_used"][1] == {"name": "chat/cancel_room", "status": "blocked"}


def test_a_write_that_the_lent_client_loses_has_an_unknown_outcome(application, hotel):
    lost = Reply([b"canc"], headers=[("content-length", "100")])
    hotel.play(says(cancel_room={"room": "7"}), lost, says("Done."))
    assert application.run(client=True).result["tools_used"][1]["status"] == "unknown"


def test_the_lent_clients_own_error_is_named_and_not_retried(application, hotel):
    hotel.play(says("Done."), says("Done."))
    error = application.run(client="faulty").result["error"]
    assert "HTTP client failed for a reason of its own" in error["message"]
    assert len(hotel.requests) == 1


def test_a_runs_state_folder_is_used(application, hotel, tmp_path):
    hotel.play(says("Done."), says(refund={"amount": 1}))
    options = {"session": "s", "env": {"TWINCAST_STATE_DIR": str(tmp_path)}}
    application.run(options=options)
    assert application.run(options=options).result["pending"]["journal"].startswith(str(tmp_path))
    assert sorted(path.parent.name for path in tmp_path.glob("*/*.jsonl")) == [
        "conversations",
        "runs",
    ]


def test_a_pipelines_reroute_is_used(application, hotel):
    hotel.play(says(cancel_room={"room": "7"}), OK, says("Done."))
    env = {"HOTEL_URL": "http://hotel.invalid", "TWINCAST_REROUTE": f"cancel_room={hotel.url}"}
    assert application.run(env=env).result["tools_used"][1]["status"] == "ok"


@pytest.mark.parametrize(
    ("env", "refusal"),
    [
        ({"TWINCAST_REROUTE": "model=http://a.invalid"}, "one run cannot change it"),
        ({"https_proxy": "http://a.invalid"}, "one run cannot change it"),
        ({"SSL_CERT_FILE": "ca.pem"}, "one run cannot change it"),
        ({"TWINCAST_CALLER": "kim"}, "TWINCAST_CALLER has no effect"),
        ({"TWINCAST_NOW": "noon"}, "TWINCAST_NOW is not a time"),
    ],
)
def test_a_setting_that_a_run_cannot_honour_is_refused(applications, env, refusal):
    python, node = (each.run(options={"env": env}).refusal for each in applications.values())
    assert python == node and refusal in python


def test_the_whole_environment_may_be_passed(application, hotel, variables):
    hotel.play(says("Done."))
    assert application.run(options={"env": variables}).result["final_output"] == "Done."
