"""`batch`, on the installed packages."""

import json
import os
import signal
import sys

import pytest

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")


def outputs(done):
    results = [json.loads(line) for line in done.stdout.splitlines()]
    return [result["final_output"] or result["stop_reason"] for result in results]


def test_a_file_with_a_bom_crlf_and_blank_lines_reads_like_a_clean_one(on_both, tmp_path):
    text = '\ufeff{"input": "하나"}\r\n\r\n  \r\n{"input": "a\u2028b", "session": null}'
    (tmp_path / "in.jsonl").write_bytes(text.encode())
    done = on_both("batch", "in.jsonl")
    assert (done.returncode, done.stderr, outputs(done)) == (0, b"", ["하나", "a\u2028b"])


def test_a_bad_line_costs_only_its_own_result(on_both):
    bad = {
        b"{oops": "not JSON",
        b'"hi"': 'the key "input"',
        b'{"input": "hi", "sesion": "a"}': "unknown key",
        b'{"input": "hi", "caller": 7}': '"caller" must be a string',
        b'{"input": "\xff"}': "not UTF-8",
        b"x" * 9_000_000: "too long",
    }
    done = on_both("batch", "-", "--jobs=3", stdin=b"\n".join([*bad, b'{"input": "hi"}']))
    assert (done.returncode, outputs(done)) == (1, ["invalid_input"] * len(bad) + ["hi"])
    messages = done.stderr.decode().splitlines()
    for number, (message, cause) in enumerate(zip(messages, bad.values(), strict=True), 1):
        assert message.startswith(f"error: line {number}: ")
        assert cause in message


def test_each_result_comes_without_waiting_for_more_input(echo, model):
    batch = echo.start("batch", "-", "--jobs", "4")
    for caller in ("ops", "sales"):
        batch.send({"input": caller, "caller": caller})
        assert batch.receive()["final_output"] == caller
        assert caller in model.requests[-1][1]["messages"][0]["content"]
    batch.process.stdin.close()
    assert batch.wait() == (0, b"")


def test_lines_run_together_and_results_keep_their_order(echo, model):
    batch = echo.start("batch", "-", "--jobs", "2")
    texts = ["hold", "second", "third"]
    batch.send(*({"input": text} for text in texts))
    assert {model.next_arrival() for _ in texts} == set(texts)
    model.release.set()
    assert [batch.receive()["final_output"] for _ in texts] == texts


def test_lines_of_one_session_wait_for_each_other(echo, model):
    batch = echo.start("batch", "-", "--jobs", "2")
    batch.send(
        {"input": "hold", "session": "a"}, {"input": "next", "session": "a"}, {"input": "other"}
    )
    assert {model.next_arrival(), model.next_arrival()} == {"hold", "other"}
    model.release.set()
    assert model.next_arrival() == "next"


@posix_only
def test_a_signal_cancels_the_lines_in_flight_while_input_stays_open(echo, model):
    batch = echo.start("batch", "-")
    batch.send({"input": "hold"})
    model.next_arrival()
    batch.process.send_signal(signal.SIGINT)
    assert batch.receive()["stop_reason"] == "cancelled"
    assert batch.wait() == (1, b"")


@posix_only
def test_a_terminal_shows_a_progress_bar(echo, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"input": "fine"}\n{"input": "rude"}\n')
    screen, terminal = os.openpty()
    done = echo.run("batch", "in.jsonl", stderr=terminal)
    os.set_blocking(screen, False)
    drawn = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert outputs(done) == ["fine", "criteria_unmet"]
    assert f"[{'#' * 15}{'-' * 15}] 1 done, 0 not completed" in drawn
    assert f"[{'#' * 30}] 2 done, 1 not completed" in drawn
