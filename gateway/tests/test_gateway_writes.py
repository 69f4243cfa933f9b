"""Writes that may have happened, and writes that never left."""

from support.gateway import eventually, messages_in

from twincast_gateway.store import journals
from twincast_runtime.values.json import canonical

WARNING = "The call of transfer may have happened. Check the service."


def test_a_write_that_is_cancelled_under_way_may_have_happened(site, gateway, bank, alice):
    with alice.stream({"input": "pay:1:hold:midway"}, meta={"progressToken": 1}) as response:
        messages = messages_in(response.iter_lines())
        run_id = next(messages)["params"]["message"].removeprefix("run_id ")
        eventually(lambda: bank.held["midway"])
        site.report("runs", run_id, "--cancel")
        *progress, answer = messages
    told = [each["params"]["message"] for each in progress]
    assert "transfer: unknown. It may have happened: check the service." in told
    assert answer["result"]["content"][0]["text"].count(WARNING) == 1

    record = site.report("runs", run_id)
    assert record["tools_used"] == [{"name": "transfer", "status": "unknown"}]
    assert (record["stop_reason"], record["warning"]) == ("cancelled", WARNING)
    assert f"{run_id}: {WARNING}" in site.command("runs").stdout
    assert WARNING in alice.call(run_id=run_id)["error"]["message"]


def test_a_run_that_is_cancelled_while_it_asks_has_no_such_write(site, alice):
    run_id = alice.call(input="pay:1:done pay:100:unasked")["run_id"]
    alice.call(run_id=run_id, cancel=True)
    assert "warning" not in site.report("runs", run_id)


def test_only_writes_that_were_not_taken_back_count_when_the_gateway_ends_a_run():
    def line(type, step, kind="http"):
        more = {} if type == "unsent" else {"kind": kind, "request": {"type": "intent"}}
        return canonical({"type": type, "step": step, **more})

    lines = [
        line("intent", "1.tool.before_the_pause.1"),
        line("question", "2.approval.1", "approval"),
        line("effect", "2.approval.1", "approval"),
        *(line(type, "3.tool.never.1") for type in ("intent", "unsent")),
        *(line(type, "4.tool.refund.1/1.tool.pay.1") for type in ("intent", "unsent", "intent")),
        line("effect", "5.tool.read.1"),
    ]
    assert journals.writes_of_last_leg(lines) == ["refund/pay"]
