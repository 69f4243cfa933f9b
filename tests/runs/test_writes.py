"""Writes whose outcome is not known, and writes that never left."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.loopback import in_background

NOTE = {"call": {"send_note": {"to": "Kim", "text": "Hello"}}}
PAYOUT = {"call": {"payouts": {"input": [{"to": "Kim", "amount": 1}]}}}
LOST = [{"fault": "reset"}, {"text": "sent", "fault": "truncate"}]
LOST += [{"status": status} for status in (502, 504, 524)]


def statuses(result):
    return [use["status"] for use in result["tools_used"]]


def keys(playback, tool):
    return [
        request.headers["idempotency-key"]
        for step, attempts in playback.requests.items()
        if f".tool.{tool}." in step.rpartition("/")[2]
        for request in attempts
    ]


def run(desk, api, model, tools, **options):
    with desk.play({"input": "Go.", "model": [*model, {"say": "Done."}], "tools": tools}) as played:
        return api.run("Go.", **options), played


@pytest.mark.parametrize("reply", LOST)
def test_a_lost_reply_is_told_as_unknown_and_the_repeat_carries_the_same_key(desk, api, reply):
    result, playback = run(desk, api, [NOTE, NOTE], {"send_note": [reply, {"text": "sent"}]})
    assert statuses(result) == ["unknown", "ok"]
    assert {"type": "tool_result", "name": "send_note", "status": "unknown"} in result["events"]
    assert b"may or may not have happened" in playback.requests["3.model.2"][0].body
    first, second = keys(playback, "send_note")
    assert first == second


@pytest.mark.parametrize(
    ("reply", "status"), [({"text": "sent"}, "ok"), ({"status": 400}, "error")]
)
def test_after_an_answer_the_same_call_is_a_new_write(desk, api, reply, status):
    result, playback = run(desk, api, [NOTE, NOTE], {"send_note": [reply, {"text": "sent"}]})
    assert statuses(result) == [status, "ok"]
    assert len(set(keys(playback, "send_note"))) == 2


def test_another_call_of_the_tool_is_a_new_write(desk, api):
    other = {"call": {"send_note": {"to": "Lee", "text": "Hello"}}}
    _, playback = run(desk, api, [NOTE, other], {"send_note": [LOST[0], {"text": "sent"}]})
    assert len(set(keys(playback, "send_note"))) == 2


def test_a_read_whose_reply_is_lost_has_failed(desk, api):
    result, _ = run(desk, api, [{"call": {"get_order": {"id": "A-1"}}}], {"get_order": LOST[2]})
    assert statuses(result) == ["error"]


def test_a_second_use_of_a_sub_workflow_repeats_its_write_with_the_same_key(desk, api):
    paid = {"pay": {"text": "paid"}, "close_books": {"text": "closed"}}
    uses = [{"tools": {"pay": LOST[0]}}, {"tools": paid}]
    result, playback = run(desk, api, [PAYOUT, PAYOUT], {"payouts": uses})
    assert statuses(result) == ["unknown", "unknown", "blocked", "ok", "ok", "ok"]
    first, second = keys(playback, "pay")
    assert first == second


def test_a_sub_workflow_that_stops_tells_which_writes_it_has_carried_out(desk, api):
    replies = {"pay": {"text": "paid"}, "close_books": {"status": 400}}
    result, playback = run(desk, api, [PAYOUT], {"payouts": {"tools": replies}})
    assert statuses(result) == ["error", "ok", "error"]
    assert b"payouts/pay succeeded, and would be" in playback.requests["3.model.2"][0].body


def test_equal_items_of_a_list_are_two_writes(heavy, engine):
    replies = {"pay": [LOST[0], *[{"text": "paid"}] * 3]}
    with heavy.play({"input": "", "tools": {"pay_each": {"tools": replies}}}) as playback:
        heavy.apis[engine].run({"to": "pay_each", "input": ["Kim", "Lee", "Kim"]})
    lost, other, equal, repeat = keys(playback, "pay")
    assert len({lost, other, equal}) == 3
    assert repeat == lost


def test_the_key_of_a_repeat_outlives_a_pause(desk, api, other, journal):
    to_all = {"call": {"send_note": {"to": "everyone", "text": "Hello"}}}
    scenario = {
        "input": "Go.",
        "model": [to_all, to_all, {"say": "Done."}],
        "tools": {"send_note": [LOST[0], {"text": "sent"}]},
    }
    with desk.play(scenario) as playback:
        paused = api.run("Go.", journal=journal, answers=[True, None])
        result = other.resume(journal, approve=True)
    assert "send_note may have happened" in paused["error"]["message"]
    assert statuses(result) == ["unknown", "ok"]
    first, second = keys(playback, "send_note")
    assert first == second


def test_a_run_cancelled_before_its_write_has_left_goes_on(desk, api, other, refund, journal):
    with desk.play(refund) as playback:
        stopped = api.run(refund["input"], journal=journal, answers=[True], cancel_at="refund")
        assert keys(playback, "refund") == []
        resumed = other.resume(journal)
    assert (stopped["stop_reason"], statuses(stopped)) == ("cancelled", ["ok", "error"])
    assert (resumed["stop_reason"], statuses(resumed)) == ("completed", ["ok", "ok"])
    assert len(keys(playback, "refund")) == 1


def test_a_run_cancelled_during_its_write_says_so_and_does_not_send_it_again(
    desk, api, other, refund, journal
):
    refund["tools"]["refund"] = {"fault": "cancel"}
    with desk.play(refund, api.cancel) as playback:
        stopped = api.run(refund["input"], journal=journal, answers=[True])
        resumed = other.resume(journal)
    assert (stopped["stop_reason"], statuses(stopped)) == ("cancelled", ["ok", "unknown"])
    assert "refund may have happened" in stopped["error"]["message"]
    assert (resumed["stop_reason"], statuses(resumed)) == ("outcome_unknown", ["ok", "unknown"])
    assert len(keys(playback, "refund")) == 1


class ImpatientShop(BaseHTTPRequestHandler):
    """A model and a shop in one, which closes a connection that is idle for a moment."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.paths.append(self.path)
        arguments = json.dumps({"to": "everyone", "text": "Hello"})
        call = {"id": "1", "function": {"name": "send_note", "arguments": arguments}}
        is_first = len(body.get("messages", [])) == 2
        message = {"tool_calls": [call]} if is_first else {"content": "Done."}
        reply = json.dumps({"choices": [{"message": message}]}).encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%b" % (len(reply), reply))
        self.connection.settimeout(0.1)

    def log_message(self, *_):
        """Stays quiet."""


def test_a_write_is_sent_once_after_an_approver_has_blocked_past_the_idle_time(shared_desk, engine):
    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), ImpatientShop)) as shop:
        shop.paths, place = [], f"127.0.0.1:{shop.server_port}"
        variables = dict.fromkeys(["LLM_URL", "SHOP_URL"], f"http://{place}")
        settings = {"TWINCAST_ALLOW_LOCAL": place, "TWINCAST_REROUTE": ""}
        with shared_desk.start(engine, **settings, **variables) as api:
            result = api.run("Go.", answers=["block"])
    assert (result["stop_reason"], statuses(result)) == ("completed", ["ok"])
    assert shop.paths == ["/chat/completions", "/notes", "/chat/completions"]
