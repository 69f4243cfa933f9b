"""The divergences: slips that a port or a later edit could make in one engine and not the other."""

from typing import NamedTuple

PYTHON = "python-runtime/src/twincast_runtime"
NODE = "node-runtime/src"

FUZZ = "tests/fuzz/test_engines.py"
APPLICATION = f"{FUZZ}::test_the_engines_agree_and_keep_their_promises_inside_an_application"
SOCKETS = "tests/fuzz/test_sockets.py"
STREAMS = "tests/fuzz/test_parsers.py::test_the_engines_read_damaged_json_and_event_streams_alike"
VECTORS = "tests/test_values.py::test_engine_gives_the_expected_answer"
WORLD = "tests/world/test_world_cases.py::test_both_engines_give_the_shared_answer"
FAILURE = (
    "tests/surfaces/test_package_command.py"
    "::test_a_run_that_fails_prints_its_stop_reason_and_no_output"
)
_SHARED = (
    "tests/equivalence/test_shared_workflows.py"
    "::test_both_packages_are_equivalent_on_every_scenario"
)
GRAPH = f"{_SHARED}[graph]"
BLOCKS = f"{_SHARED}[blocks]"
SIDE_BY_SIDE = f"{_SHARED}[side-by-side]"
HANDOFFS = f"{_SHARED}[handoffs]"
HARNESS = f"{_SHARED}[harness]"
HTTP_TOOLS = f"{_SHARED}[http-tools]"
KEPT = "tests/world/test_kept_connections.py"
REPORT = f"{_SHARED}[report]"
QUERY = "tests/world/test_public_hosts.py::test_a_frozen_query_joins_that_of_the_chosen_url"
RELAY = "tests/surfaces/test_relay.py::test_modern_headers_follow_the_body_and_the_tools_schema"


class Plant(NamedTuple):
    """`before` stands once in `file`, within one line. `likeliest` is the test to try first."""

    name: str
    file: str
    before: str
    after: str
    likeliest: str = FUZZ

    @property
    def path(self):
        return f"{PYTHON if self.file.endswith('.py') else NODE}/{self.file}"


PLANTS = [
    Plant("slash-kept-in-url", "values/text.py", 'safe=""', 'safe="/"', VECTORS),
    Plant("unicode-trim", "values/text.py", r'text.strip(" \t\r\n")', "text.strip()", VECTORS),
    Plant("any-as-all", "values/condition.py", '["kind"] != "all"', '["kind"] == "none"'),
    Plant("length-in-utf16", "values/text.ts", "return count;", "return text.length;", VECTORS),
    Plant("marks-not-encoded", "values/text.ts", "/[!'()*]/g", "/[!'()]/g", VECTORS),
    Plant("one-call-too-many", "core/tools/admission.py", '>= guard["limit"]', '> guard["limit"]'),
    Plant("tokens-by-character", "core/tokens.py", "len(text.encode())", "len(text)", HARNESS),
    Plant("tool-budget-early", "core/budget.py", "tool_calls > limit:", "tool_calls >= limit:"),
    Plant("weights-ignored", "flows/agent/judge.py", 'criterion["weight"] * score', "score"),
    Plant(
        "output-not-redacted",
        "core/output.ts",
        'yield* redacted(frame, "output", original)',
        "original",
    ),
    Plant("threshold-exclusive", "flows/agent/judge.ts", "score >= judge", "score > judge"),
    Plant("one-retry-short", "flows/agent/decide.ts", "> judge.retries", ">= judge.retries"),
    Plant(
        "repeats-ignore-arguments", "core/tools/admission.ts", "? call.args : null", "? null : null"
    ),
    Plant(
        "port-ignored",
        "flows/graph/progress.py",
        ' and edge["port"] in (None, self.ports[edge["source"]])',
        "",
        GRAPH,
    ),
    Plant("one-pass-short", "flows/graph/loops.py", 'range(loop["max"])', 'range(loop["max"] - 1)'),
    Plant(
        "last-port-wins",
        "flows/graph/nodes.ts",
        "of node.ports)",
        "of node.ports.toReversed())",
    ),
    Plant("index-within-wave", "flows/graph/loops.ts", "index: start + offset", "index: offset"),
    Plant("wave-too-wide", "flows/graph/schedule.py", 'ready[: schedule["concurrency"]]', "ready"),
    Plant(
        "last-chain-decides",
        "flows/graph/schedule.ts",
        "endings.find(",
        "endings.findLast(",
        SIDE_BY_SIDE,
    ),
    Plant(
        "merged-backwards", "flows/graph/branches.ts", "of branches)", "of branches.toReversed())"
    ),
    Plant("failure-ends-all", "flows/graph/branches.py", ' and result.reason != "tool_error"', ""),
    Plant("oldest-state", "flows/graph/state.ts", "turns.findLast(", "turns.find(", BLOCKS),
    Plant("state-kept-in-block", "flows/graph/progress.py", "if self._outer:", "if False:", BLOCKS),
    Plant(
        "stale-state-passed-on",
        "flows/graph/progress.ts",
        "?.changeState(changes)",
        "?.changeState(this.state)",
    ),
    Plant("outer-ports-unseen", "flows/graph/progress.ts", "new Map(outer?.ports)", "new Map()"),
    Plant(
        "first-to-wait-leads", "core/turns.py", "min(self._waiting)", "next(iter(self._waiting))"
    ),
    Plant("leader-counts-alone", "core/frame.ts", "leads ? this.#fork : [this]", "[this]"),
    Plant("node-counts-dropped", "core/tools/workflow.py", "if briefing.is_inline:", "if False:"),
    Plant(
        "examples-after-turns",
        "core/tools/workflow.ts",
        "[...examples, ...latest]",
        "[...latest, ...examples]",
    ),
    Plant(
        "handoff-without-notes",
        "flows/agent/handoff.ts",
        "calls.length > 0",
        "calls.length < 0",
        HANDOFFS,
    ),
    Plant("last-question-answered", "journal/recording.py", "steps[0]]", "steps[-1]]"),
    Plant("write-sent-again", "journal/journal.py", "in self._recording.intents:", "in ():"),
    Plant(
        "code-unseeded", "world/code/interpreters.ts", "      seed,", '      seed: "00".repeat(32),'
    ),
    Plant("400-is-success", "core/tools/http.py", '["status"] >= 400', '["status"] > 400', REPORT),
    Plant("worst-hit-first", "values/corpus.py", "-each[1]", "each[1]"),
    Plant(
        "text-parsed-as-json", "core/tools/http.ts", "structured || reply", "structured && reply"
    ),
    Plant(
        "refusal-is-error", "core/tools/outcome.ts", 'path_value: "invalid"', 'path_value: "error"'
    ),
    Plant("empty-content-not-null", "protocol/providers/chat.py", '["text"] or None', '["text"]'),
    Plant(
        "bare-cr-ignored",
        "protocol/providers/event_stream.py",
        r'.replace("\r", "\n")',
        "",
        STREAMS,
    ),
    Plant(
        "fragments-reversed",
        "protocol/providers/chat-calls.ts",
        "this.arguments.pieces.push(",
        "this.arguments.pieces.unshift(",
    ),
    Plant(
        "data-trimmed",
        "protocol/providers/event-stream.ts",
        '.replace(/^ /, "")',
        ".trim()",
        STREAMS,
    ),
    Plant("keys-not-capitalized", "values/keys.py", "map(_capitalized, others)", "others", REPORT),
    Plant(
        "first-rows-taken",
        "flows/agent/report/rows.ts",
        "frame.evidence.toReversed()",
        "frame.evidence",
        REPORT,
    ),
    Plant("bom-kept", "world/http/charsets.py", '"utf-8-sig"', '"utf-8"'),
    Plant("chunk-extension-refused", "world/http/framing.ts", "(?:;|$)", "$", SOCKETS),
    Plant(
        "raw-deflate-refused", "world/http/compression.ts", "isWrapped(start))", "true)", SOCKETS
    ),
    Plant("read-not-resent", "world/http/transport.ts", "kept.reader.hasBegun", "true", SOCKETS),
    Plant(
        "spare-bytes-unnoticed",
        "world/http/connection.py",
        'self.reader.surplus() == b""',
        "True",
        KEPT,
    ),
    Plant(
        "write-on-kept-connection",
        "world/http/transport.py",
        'None if request.extensions["write"] else ',
        "",
        SOCKETS,
    ),
    Plant("429-not-retried", "world/http/retries.py", "in (408, 429)", "in (408,)", HTTP_TOOLS),
    Plant(
        "shortest-secret",
        "world/secrets.py",
        "len(value) >= SHORTEST",
        "len(value) > SHORTEST",
        WORLD,
    ),
    Plant("second-question-mark", "world/http/message.ts", '? "&" : "?"', '? "?" : "?"', QUERY),
    Plant(
        "secret-in-model-text",
        "world/live.ts",
        "await inTurns(secrets.scrubbing(decoded.text), signal)",
        "decoded.text",
    ),
    Plant("failure-exits-zero", "serve/base/status.py", "else STOPPED", "else COMPLETED", FAILURE),
    Plant("reason-not-printed", "serve/base/status.ts", "${result.stop_reason}: ", "", FAILURE),
    Plant(
        "header-in-latin1", "relay/modern-headers.ts", "from(text)", 'from(text, "latin1")', RELAY
    ),
    Plant("session-of-any-caller", "pipeline.ts", "name, caller, session]", "name, null, session]"),
    Plant(
        "secret-not-held-back",
        "world/streaming.py",
        "secrets.settled_length(held)",
        "len(held)",
        APPLICATION,
    ),
    Plant(
        "file-journalled-twice",
        "journal/journal.ts",
        "!this.#recording.stored.has(id)",
        "id",
        APPLICATION,
    ),
    Plant(
        "host-write-without-intent",
        "journal/journal.py",
        "McpEffect | HostEffect)",
        "McpEffect)",
        APPLICATION,
    ),
    Plant("crlf-kept-in-file", "protocol/files.ts", r'.replaceAll("\r\n", "\n")', "", APPLICATION),
]
