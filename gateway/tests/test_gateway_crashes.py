"""Runners that die, and which runs are blamed for it."""

import os
import signal
import sys

import pytest
from support.bank import write_bank
from support.gateway import Site, eventually


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_run_that_keeps_killing_its_process_is_ended_and_its_neighbour_is_not(bank, tmp_path):
    """Whenever the deadly run reaches its model, its process is killed."""
    site = Site(tmp_path, {"workflows": {"bank": bank.settings("alice", "bob")}})
    site.deploy(write_bank(tmp_path))

    with site.serving("--wait", "0", "--runners", "1") as gateway:

        def kill_at(count, *names):
            eventually(lambda: all(bank.held[name] == count for name in names))
            os.kill(gateway.runners()[-1], signal.SIGKILL)
            eventually(lambda: len(gateway.log("runner_died")) == count)

        alice, bob = (gateway.caller(site.token(name, "bank"), "bank") for name in ("alice", "bob"))
        deadly = alice.call(input="pay:1:deadly hold:deadly")["run_id"]
        neighbour = bob.call(input="hold:neighbour")["run_id"]
        for count in (1, 2):
            kill_at(count, "deadly", "neighbour")
        bank.release("neighbour")
        for count in (3, 4):
            kill_at(count, "deadly")
        result = alice.finish(deadly)
        assert bob.finish(neighbour)["stop_reason"] == "completed"
        assert alice.finish(alice.call(input="Hi")["run_id"])["stop_reason"] == "completed"
        isolated = [line["run_id"] for line in gateway.log("run_isolated")]

    assert sorted(isolated) == sorted([deadly, deadly, neighbour])
    assert (result["error"]["code"], bank.held["deadly"]) == ("gave_up", 4)
    assert result["tools_used"] == [{"name": "transfer", "status": "unknown"}]
    assert "transfer may have happened" in result["error"]["message"]
    assert bank.transfers.count("deadly") == 1
