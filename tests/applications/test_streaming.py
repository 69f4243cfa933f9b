"""Deltas reach an application while the model writes, and change nothing in the run."""

import json
import threading

import pytest

from .hotel import Reply, says

READERS = ["stream", "astream", "on_event", "async on_event"]
WAITING_READERS = ["stream", "astream", "async on_event"]


@pytest.mark.parametrize("by", READERS)
def test_a_delta_arrives_before_the_stream_goes_on(application, hotel, by):
    gate = threading.Event()
    hotel.play(says("Good ", gate, "day."))
    application.start(by=by)
    assert application.until("text_delta").deltas == ["Good "]
    gate.set()
    told = application.until()
    assert told.shown == told.result["final_output"] == "Good day."


@pytest.mark.parametrize("by", ["stream", "astream"])
def test_leaving_in_the_middle_of_a_reply_hangs_up_and_cancels(application, hotel, by, tmp_path):
    hotel.play(says("Good ", threading.Event()))
    journal = tmp_path / "run.jsonl"
    application.run(by=by, leave_at="text_delta", options={"journal": str(journal)})
    assert hotel.hung_up.wait(30)
    assert json.loads(journal.read_text().splitlines()[-1])["stop_reason"] == "cancelled"


@pytest.mark.parametrize("by", ["stream", "astream"])
def test_nothing_more_is_sent_once_the_reader_has_left(application, hotel, by):
    hotel.play(says("One moment. ", cancel_room={"room": "7"}))
    application.run(by=by, leave_at="text_reset")
    assert [request.path for request in hotel.requests] == ["/chat/completions"]


@pytest.mark.parametrize("by", WAITING_READERS)
def test_the_run_waits_for_its_reader_before_the_next_effect(application, hotel, by):
    hotel.play(says("Wait. ", cancel_room={"room": "7"}), Reply([b"ok"], headers=()), says("Done."))
    application.start(by=by, wait_at="text_reset")
    application.until("waiting")
    assert not hotel.hung_up.wait(0.2) and len(hotel.requests) == 1
    application.say("go on")
    assert application.until().result["final_output"] == "Done."


@pytest.mark.parametrize("by", WAITING_READERS)
def test_deltas_are_joined_for_a_reader_that_is_far_behind(application, hotel, by):
    count, first_is_read, all_is_sent = 40_000, threading.Event(), Gate()
    # What follows the texts is more than the sockets hold, so the engine has read them by then.
    padding = [b": " + b"x" * 2**20 + b"\n"] * 14
    reply = says("no ", first_is_read, *["no "] * count)
    hotel.play(Reply([*reply.pieces[:-1], *padding, all_is_sent, reply.pieces[-1]]))
    application.start(by=by, wait_at="text_delta")
    application.until("waiting")
    first_is_read.set()
    assert all_is_sent.reached.wait(60)
    application.say("go on")
    told = application.until()
    assert told.shown == told.result["final_output"] == "no " * (count + 1)
    assert len(told.deltas) < count / 2


class Gate:
    """Is always open, and tells that the server has come to it."""

    def __init__(self):
        self.reached = threading.Event()

    def wait(self, _):
        self.reached.set()
        return True


def test_the_result_and_the_journal_do_not_depend_on_the_deltas(application, hotel, tmp_path):
    outcomes = []
    for name, texts in {"whole": ["Good day."], "letters": "Good day."}.items():
        hotel.play(says(*texts))
        result = application.run(options={"journal": str(tmp_path / name)}).result
        outcomes.append((result, (tmp_path / name).read_text().splitlines()[1:]))
    assert outcomes[0] == outcomes[1]


def test_a_cancelled_run_does_not_wait_for_a_listener_that_is_stuck(application):
    assert application.run(by="stuck on_event").result["stop_reason"] == "cancelled"


def test_a_run_that_fails_withdraws_its_text(application, hotel):
    hotel.play(Reply([*says("Good ").pieces[:-1], b'data: {"error": "overloaded"}\n\n']))
    told = application.run()
    assert (told.deltas, told.result["stop_reason"]) == (["Good ", None], "tool_error")


def test_the_pauses_do_not_tell_how_much_of_a_secret_was_guessed(application, hotel):
    sizes = []
    for guess in ("sk-hotel/01", "sk-motel/99"):
        hotel.play(says("Is it ", *guess, " or not?"))
        sizes.append([len(text) for text in application.run().deltas])
    assert sizes[0] == sizes[1]
