"""Both engines' MCP clients against servers that they start, however unruly."""

import os

import pytest
from support.mcp_jobs import ERAS, ROWS, child, fault, job, said


@pytest.mark.parametrize("era", ERAS)
def test_a_child_with_a_banner_is_listed_page_by_page_in_its_own_era(engine, unruly, era):
    names = ["about", "echo", "crash", "hang", "flood", "refuse", "garble"]
    assert engine.run(unruly("", None, era)) == [[era, names]]


@pytest.mark.parametrize("era", ERAS)
def test_one_child_serves_all_callers_with_only_its_own_variables(engine, unruly, era):
    wave = [unruly("about", era=era, caller=caller) for caller in ("ann", "bo", None)]
    first, *others = engine.run(wave, unruly("about", era=era), LLM_KEY="other", HOME="/home/x")
    assert others == [first] * 3
    env = first["structured"]["env"]
    assert env.keys() - {"__CF_USER_TEXT_ENCODING"} == {"PATH", "HOME", "EVENTS", "TOKEN"}
    assert (first["text"], env["TOKEN"]) == ("[secret]", "[secret]")
    assert engine.stderr == "connecting with [secret]\n" * 4
    with pytest.raises(ProcessLookupError):
        os.kill(first["structured"]["pid"], 0)


def test_a_child_gets_the_proxies_and_the_ca_unless_env_has_its_own(engine, unruly, ca_file):
    def network_of(environ, **declared):
        about = unruly("about")
        about["call"]["server"]["env"] += child(**declared)["env"]
        [reply] = engine.run(about, **environ)
        usual = ("PATH", "EVENTS", "TOKEN", "__CF_USER_TEXT_ENCODING")
        return {
            name: value for name, value in reply["structured"]["env"].items() if name not in usual
        }

    def both_cases(**variables):
        return variables | {name.upper(): value for name, value in variables.items()}

    proxy, other = "http://127.0.0.1:1", "http://127.0.0.1:2"
    environ = {"HTTPS_PROXY": proxy, "no_proxy": ".test", "SSL_CERT_FILE": ca_file}
    names = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"]
    trust = dict.fromkeys(names, ca_file)
    usual = {**both_cases(https_proxy=proxy, no_proxy=".test"), "NODE_USE_ENV_PROXY": "1", **trust}
    assert network_of(environ) == usual
    assert network_of(environ, HTTPS_PROXY=other) == usual | both_cases(https_proxy=other)
    assert network_of({"http_proxy": proxy}, HTTP_PROXY="") == {"HTTP_PROXY": ""}
    signed_in = network_of({"http_proxy": "http://ann:p%40ssword-of-ann@127.0.0.1:1"})
    assert "ssword-of-ann" not in signed_in["http_proxy"]
    assert network_of({"CURL_CA_BUNDLE": "other.pem"}, SSL_CERT_FILE=ca_file) == trust


def test_a_crash_is_retried_for_reads_only_and_the_child_restarts(engine, unruly):
    replies = engine.run(
        unruly("crash", writes=True), unruly("crash"), unruly("flood", {"size": 1})
    )
    assert replies == [fault("mcp_exited", sent=True), fault("mcp_exited"), said("x")]
    assert unruly.events() == ["started", "crash"] * 4 + ["started", "flood"]


def test_a_call_that_takes_too_long_is_cancelled_and_the_child_stays(engine, unruly):
    brief = unruly("flood", {"size": 1})
    replies = engine.run(brief, unruly("hang", timeout=0.2), brief)
    assert replies == [said("x"), fault("timeout", seconds=0.2), said("x")]
    assert unruly.events() == ["started", "flood", "hang", "cancelled", "flood"]


def test_odd_answers_are_read_alike_or_refused_by_name(engine, unruly):
    blocks = [
        {"type": "text", "text": "하나"},
        {"type": "image", "data": "AAAA", "mimeType": "image/png"},
        {"type": "resource", "resource": {"uri": "file:///a", "text": "둘"}},
    ]
    image = {"note": "file", "media_type": "image/png", "size": 3}
    named = {"note": "resource", "uri": "file:///a"}
    big = '{"content":[],"structuredContent":{"id":9007199254740993,"none":null}}'
    cases = [
        (unruly("echo", {"result": {"resultType": "task"}}), fault("mcp_protocol")),
        (unruly("echo", {"result": {"toolResult": [1]}}), {**said(""), "structured": [1]}),
        (
            unruly("echo", {"result": {"content": blocks, "isError": True}}),
            {**said("하나\n둘"), "is_error": True, "parts": ["하나", image, named, "둘"]},
        ),
        (
            unruly("garble", {"result": big}),
            {**said(""), "structured": {"id": "9007199254740993", "none": None}},
        ),
        (unruly("echo", {"result": {"structuredContent": [1]}}), {**said(""), "structured": [1]}),
        (
            unruly("echo", {"result": {"content": [{"type": "video"}], "isError": None}}),
            {**said(""), "parts": [{"note": "unreadable", "type": "video"}]},
        ),
        (unruly("refuse"), fault("mcp_rejected", number=-32602, message="Bad [secret]")),
        (unruly("echo", {"result": {"content": "text"}}), fault("mcp_protocol")),
        (
            unruly("echo", {"result": {"resultType": "input_required"}}, "modern"),
            fault("mcp_input_required"),
        ),
        (unruly("garble", {"result": "NaN"}), fault("mcp_protocol")),
        (unruly("flood", {"size": 100_000}), fault("too_large", bytes=100_000)),
        (unruly("flood", {"size": 90_000}), said("x" * 90_000)),
        (
            unruly("garble", {"result": "[" * 1_000_000}, limit=2_000_000),
            fault("too_large", cause="brackets", most=1_000_000, bytes=2_000_000),
        ),
    ]
    assert engine.run(*(asked for asked, _ in cases)) == [expected for _, expected in cases]


def test_long_answers_of_a_child_overlap_and_outlive_it(engine, unruly):
    calls = [
        unruly(tool, {"result": {"structuredContent": [*ROWS, last]}}, limit=2**24, writes=True)
        for last, tool in enumerate(["echo", "echo", "crash"])
    ]
    answers = engine.run([*calls[:2], unruly("flood", {"size": 1}, limit=2**24)], calls[2])
    rows = [{**said(""), "structured": [*ROWS, last]} for last in range(3)]
    assert answers == [*rows[:2], said("x"), rows[2]]


def test_a_tool_that_changed_or_went_is_not_called(engine, unruly):
    replies = engine.run(unruly("echo", schema={"type": "object", "required": []}), unruly("old"))
    assert replies == [
        fault("mcp_schema_changed", tool="echo"),
        fault("mcp_tool_missing", tool="old"),
    ]
    assert unruly.events() == ["started"]


def test_a_command_that_cannot_run_is_named(engine, tmp_path):
    broken = tmp_path / "broken"
    broken.write_text(f"#!{tmp_path}/absent\n")
    broken.chmod(0o755)
    assert engine.run(job(child("absent"), "t"), job(child("broken"), "t"), PATH=str(tmp_path)) == [
        fault("mcp_command_missing", command="absent"),
        fault("mcp_start_failed", command="broken"),
    ]


@pytest.mark.parametrize(
    ("name", "env", "expected"),
    [
        ("npx", {"PATH": r'C:\bin;;"C:\Program Files\node"'}, r"C:\Program Files\node\npx.CMD"),
        ("npx", {"PATH": r'C:\"Program Files"\node'}, r"C:\Program Files\node\npx.CMD"),
        ("npx.CMD", {"PATH": "C:\\Program Files\\node\\"}, r"C:\Program Files\node\npx.CMD"),
        (r"C:\Program Files\node\npx", {}, r"C:\Program Files\node\npx.CMD"),
        ("npx", {"PATH": r"C:\Program Files\node", "PATHEXT": ".EXE"}, None),
        ("npx", {"PATH": ""}, None),
    ],
)
def test_windows_commands_resolve_through_path_and_pathext(engine, name, env, expected):
    files = [r"C:\Program Files\node\npx", r"C:\Program Files\node\npx.CMD", "npx.CMD"]
    assert engine.ask("find", name, env, True, files) == expected


def test_arguments_of_a_batch_file_are_quoted_for_cmd(engine):
    assert engine.ask("batch", ["uvx.exe", "a b"]) is None
    line = engine.ask("batch", [r"C:\a b\npx.CMD", "x&y", 'say "hi"', "%PATH%", "C:\\", ""])
    assert line == r'"C:\a b\npx.CMD" "x&y" "say ""hi""" ""^%"PATH"^%"" "C:\\" ""'
