"""TWINCAST_DEBUG: each effect and the real cause of each failure, with no secret."""

import json
import os
import re
import ssl
import subprocess
from http.server import ThreadingHTTPServer

import pytest
import trustme
from faults.service import Handler
from support.loopback import closed_address, in_background
from support.packages import ENGINES

LINE = re.compile(r"twincast (?:[0-9a-f]{8}|doctor)( \S+)?: (.*)")
CAUSES = {
    "refused": {"python": "ConnectionRefusedError", "node": "ECONNREFUSED"},
    "untrusted": {"python": "CERTIFICATE_VERIFY_FAILED", "node": "UNABLE_TO_VERIFY_LEAF_SIGNATURE"},
    "reset": {"python": "ConnectionResetError", "node": "ECONNRESET"},
}

pytestmark = pytest.mark.parametrize("engine", ENGINES)


@pytest.fixture
def command(packages, variables, engine, tmp_path):
    def run(*words, **changed):
        settings = {"TWINCAST_DEBUG": "1", "TWINCAST_STATE_DIR": str(tmp_path)}
        return packages.run(engine, *words, "--json", variables=variables | settings | changed)

    return run


@pytest.fixture
def logged(command):
    """The log of a run, without its id and its timings."""

    def run(plan, **changed):
        return lines_of(command("run", json.dumps(plan), **changed))

    return run


def lines_of(finished):
    found = [LINE.fullmatch(line) for line in finished.stderr.splitlines()]
    lines = [f"{match[1] or ''} {match[2]}".strip() for match in found if match]
    return [re.sub(r"after \d+ ms: ", "-> ", line) for line in lines]


def calling(tool, **arguments):
    return {"calls": [[tool, arguments]]}


def test_each_effect_is_logged_with_its_step_and_no_content(logged):
    replied = '-> finish="stop" input_tokens=0 output_tokens=0'
    assert logged(calling("fetch", how="well")) == [
        "1.model.1 model POST ${SERVICE_URL}/v1/chat/completions",
        f"1.model.1 {replied}",
        "2.tool.fetch.1 http GET ${SERVICE_URL}/tool",
        '2.tool.fetch.1 -> status=200 media_type=""',
        "3.model.2 model POST ${SERVICE_URL}/v1/chat/completions",
        f"3.model.2 {replied}",
        "completed",
    ]


@pytest.mark.parametrize("value", ["", "0", "false"])
def test_the_log_is_off_unless_asked_for_and_changes_no_result(command, value):
    plan = json.dumps(calling("store", how="reset"))
    quiet, loud = command("run", plan, TWINCAST_DEBUG=value), command("run", plan)
    assert (quiet.stderr, quiet.stdout) == ("", loud.stdout)
    assert lines_of(loud)


def test_a_replay_says_that_its_replies_come_from_the_journal(command, tmp_path):
    journal = str(tmp_path / "run.jsonl")
    command("run", '"Hi"', "--journal", journal)
    assert "1.model.1 answered from the journal" in lines_of(command("replay", journal))


def test_a_refused_connection_is_named_at_each_attempt(logged, command, engine):
    with closed_address() as address:
        lines = logged("Hi", SERVICE_URL=f"http://{address}")
        doctor = command("doctor", SERVICE_URL=f"http://{address}")
    attempts = [line for line in lines if line.startswith("1.model.1 cannot connect to 127.0.0.1")]
    retries = [line for line in lines if "unreachable, so another attempt follows" in line]
    assert len(attempts) == len(retries) + 1 > 1
    assert all(CAUSES["refused"][engine] in line for line in attempts)
    assert lines[-2] == "1.model.1 -> fault unreachable"
    assert CAUSES["refused"][engine] in doctor.stderr


def test_a_certificate_s_own_problem_is_named(logged, engine):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with in_background(server):
        lines = logged("Hi", SERVICE_URL=f"https://127.0.0.1:{server.server_port}")
    assert CAUSES["untrusted"][engine] in lines[1]


@pytest.mark.parametrize("how", ["reset", "reset_without_length"])
def test_a_reset_is_named(logged, engine, how):
    [line] = [line for line in logged(calling("store", how=how)) if "the connection broke" in line]
    assert CAUSES["reset"][engine] in line


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (calling("fetch", how="brotli"), "the content coding br is not supported"),
        (calling("pick", how="page"), "pick (error): "),
        (calling("fetch", how=1), "fetch (invalid): "),
        (calling("act", how="killed"), "the MCP server ended with "),
    ],
    ids=["undecodable", "not JSON", "bad arguments", "child killed"],
)
def test_a_failed_call_says_why(logged, plan, expected):
    assert any(expected in line for line in logged(plan))


def test_a_reply_cannot_forge_a_line_or_drive_the_terminal(command):
    log = command("run", '{"how": "page"}').stderr
    assert r"text/html: <h1>Sign in</h1>\u000a\u001b[2Jtwincast forged" in log
    assert all(map(LINE.fullmatch, log.splitlines()))


@pytest.mark.parametrize(
    "plan",
    [
        {"how": "echo", "size": 200},
        {"how": "echo", "size": 401},
        {"how": "echo_at_the_cut", "size": 1950},
        calling("store", how="echo", size=403),
    ],
    ids=["unusable reply", "refusal", "at the cut", "tool"],
)
def test_an_echoed_secret_is_removed(command, leaks, plan):
    log = command("run", json.dumps(plan)).stderr
    assert "[secret]" in log
    assert leaks(log) == []


def test_a_secret_in_a_malformed_reply_or_a_stream_is_not_shown(command, secrets):
    log = command("run", json.dumps(calling("store", how="echo_as_head"))).stderr
    assert "did not answer in HTTP" in log
    assert secrets["TOKEN"][:12] not in log
    log = command("run", '{"how": "echo_in_a_broken_stream", "size": 7}').stderr
    assert "the model replied with text/event-stream" in log
    assert secrets["LLM_KEY"][:7] not in log


@pytest.mark.parametrize("key", ["s3cr7", "one-part-of-it;and-another"])
def test_short_secrets_and_the_parts_of_one_are_removed_too(command, tmp_path, key):
    part = key.partition(";")[0]
    journal = str(tmp_path / "run.jsonl")
    for words in (["run", json.dumps(calling(part)), "--journal", journal], ["replay", journal]):
        log = command(*words, LLM_KEY=key).stderr
        assert "[secret] (invalid)" in log
        assert part not in log


def test_a_secret_that_is_logged_in_lower_case_is_removed(logged):
    lines = logged(calling("fetch", how="echo_as_charset"), TOKEN="MixedCaseSecret")
    assert "2.tool.fetch.1 the charset [secret] is not supported" in lines


def test_a_retry_names_the_fault_of_a_reply_whose_status_was_good(logged):
    assert "1.model.1 broken_stream, so another attempt follows in 0.5 s" in logged(
        {"how": "cut_stream"}
    )


def test_a_log_that_nobody_reads_does_not_end_the_run(packages, variables, engine):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        finished = subprocess.run(
            [*packages.installed.command(engine), "run", '"Hi"'],
            env=packages.installed.environment(variables | {"TWINCAST_DEBUG": "1"}),
            stdout=subprocess.PIPE,
            stderr=closed,
            timeout=60,
        )
    assert (finished.returncode, finished.stdout) == (0, b"well\n")
