"""Runners and gateways that die or hang, and which runs are blamed for it."""

import os
import signal
import sys

import pytest
from support.bank import write_bank
from support.gateway import Site, eventually

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def site(bank, tmp_path):
    site = Site(tmp_path, {"workflows": {"bank": bank.settings("alice", "bob")}})
    site.deploy(write_bank(tmp_path))
    return site


@posix_only
def test_a_run_that_keeps_killing_its_process_is_ended_and_its_neighbour_is_not(site, bank):
    """Whenever the deadly run reaches its model, its process is killed: once the whole gateway."""
    alice, bob = (site.token(name, "bank") for name in ("alice", "bob"))

    def reached(name, count):
        eventually(lambda: bank.held[name] == count)

    with site.serving("--wait", "0", "--runners", "1") as first:
        deadly = first.caller(alice, "bank").call(input="pay:1:deadly hold:deadly")["run_id"]
        neighbour = first.caller(bob, "bank").call(input="hold:neighbour")["run_id"]
        reached("deadly", 1)
        reached("neighbour", 1)
        first.kill()
    eventually(lambda: "deadly" in bank.abandoned)

    with site.serving("--runners", "1") as second:
        reached("deadly", 2)
        reached("neighbour", 2)
        os.kill(second.runners()[-1], signal.SIGKILL)
        eventually(lambda: second.log("runner_died"))
        bank.release("neighbour")
        for count in (3, 4):
            reached("deadly", count)
            os.kill(second.runners()[-1], signal.SIGKILL)
        result = second.caller(alice, "bank").finish(deadly)
        assert second.caller(bob, "bank").finish(neighbour)["stop_reason"] == "completed"
        assert second.caller(alice, "bank").call(input="Hi")["stop_reason"] == "completed"
        isolated = [line["run_id"] for line in second.log("run_isolated")]

    assert sorted(isolated) == sorted([deadly, deadly, neighbour])
    assert (result["error"]["code"], bank.held["deadly"]) == ("gave_up", 4)
    assert result["tools_used"] == [{"name": "transfer", "status": "unknown"}]
    assert "transfer may have happened" in result["error"]["message"]
    assert bank.transfers.count("deadly") == 1


@posix_only
def test_a_runner_that_hangs_holds_up_only_its_own_caller(site, bank):
    with site.serving("--wait", "0", "--runners", "2") as gateway:
        alice, bob = (gateway.caller(site.token(name, "bank"), "bank") for name in ("alice", "bob"))
        run_id = alice.call(input="hold:hanging")["run_id"]
        eventually(lambda: bank.held["hanging"])
        hanging = gateway.runners()[0]
        os.kill(hanging, signal.SIGSTOP)
        try:
            bank.release("hanging")
            assert bob.finish(bob.call(input="balance")["run_id"])["stop_reason"] == "completed"
            assert gateway.http.get(f"{gateway.url}/health").status_code == 200
            assert alice.call(run_id=run_id)["stop_reason"] is None
        finally:
            os.kill(hanging, signal.SIGCONT)
        assert alice.finish(run_id)["stop_reason"] == "completed"
