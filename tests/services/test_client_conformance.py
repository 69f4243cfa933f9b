"""`twincast lock` and both installed packages as clients, before the protocol's own suite.

One workflow has an `mcp` entry for each scenario. The lock and each package get servers of their
own, so that no check is passed by another's requests.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from fnmatch import fnmatch
from urllib.request import ProxyHandler, build_opener

import pytest
from support.packages import ENGINES, ROOT, installed_packages

from services.conformance import client_scenarios, count_passed, serving_scenarios

MODERN = "2026-07-28"
CREDENTIALS = "auth/client-credentials-basic"
PRESERVATION = "json-schema-2020-12-preservation"
MRTR = ("echo_state", "no_state", "unrelated", "no_result_type")
# The calls of each scenario. Where there is None, the suite or the lock gives the arguments.
CALLS = {
    "initialize": {"add_numbers": {"a": 1, "b": 2}},
    "tools_call": {"add_numbers": {"a": 1, "b": 2}},
    "sse-retry": {"test_reconnection": {}},
    "request-metadata": {"add_numbers": {"a": 1, "b": 2}},
    "sep-2322-client-request-state": {f"test_mrtr_{name}": {} for name in MRTR},
    "http-standard-headers": {"test_headers": {}, "my-hyphenated-tool": {}},
    "http-custom-headers": {"test_custom_headers": None, "test_custom_headers_null": None},
    "http-invalid-tool-headers": {"valid_tool": {"region": "eu"}},
    "json-schema-ref-no-deref": {"lookup_user": {"id": "ann"}},
    PRESERVATION: {"json_schema_2020_12_tool": {"email": "a@b.example"}, "json_schema_echo": None},
    CREDENTIALS: {"test-tool": {}},
}
# These run in the legacy era unless they are told otherwise, and are run in both.
IN_BOTH_ERAS = ["tools_call", PRESERVATION]
ENTRIES = [*CALLS, *(f"{name}@{MODERN}" for name in IN_BOTH_ERAS)]
# These list no tool, so their entries are locked at another server of the same era.
LOCKED_AT = {"initialize": "tools_call", "request-metadata": f"tools_call@{MODERN}"}
# A package opens and lists these, and finds that the locked tool is gone or has changed. The last
# has its own port in its schema.
NOT_AS_LOCKED = [*LOCKED_AT, "json-schema-ref-no-deref"]


def key_of(entry):
    return f"s{ENTRIES.index(entry)}"


@contextmanager
def serving_all():
    with (
        serving_scenarios(CALLS) as usual,
        serving_scenarios(IN_BOTH_ERAS, "--spec-version", MODERN) as modern,
    ):
        yield usual | {f"{name}@{MODERN}": each for name, each in modern.items()}


def variables_of(served, stand_ins):
    """The token's URL is looked up as an operator would, since a package discovers nothing."""
    urls = {
        f"{key_of(each).upper()}_URL": served[stand_ins.get(each, each)]["url"] for each in ENTRIES
    }
    protected = served[CREDENTIALS]
    metadata = protected["url"].replace("/mcp", "/.well-known/oauth-protected-resource/mcp")
    with build_opener(ProxyHandler({})).open(metadata) as reply:
        [issuer] = json.load(reply)["authorization_servers"]
    client = {"CLIENT_ID": protected["client_id"], "CLIENT_SECRET": protected["client_secret"]}
    return {**urls, **client, "ISSUER_URL": issuer}


def workflow():
    servers = {
        key: {"url": f"${{{key.upper()}_URL}}", "prefix": f"{key}_"} for key in map(key_of, ENTRIES)
    }
    client = {"client_id": "${CLIENT_ID}", "client_secret": "${CLIENT_SECRET}"}
    servers[key_of(CREDENTIALS)]["auth"] = {
        "oauth2": {"token_url": "${ISSUER_URL}/token", **client}
    }
    return {
        "twincast": 1,
        "name": "conformance",
        "version": "1.0.0",
        "model": {"provider": "openai-compatible", "name": "scripted", "base_url": "${LLM_URL}"},
        "prompt": "Use the tools.",
        "tools": {key: {"mcp": server} for key, server in servers.items()},
    }


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """The workflow's folder, what `lock` has said, and the servers that it has asked."""
    folder = tmp_path_factory.mktemp("conformance")
    (folder / "workflow.yaml").write_text(json.dumps(workflow()))
    with serving_all() as served:
        command = [sys.executable, "-m", "twincast", "lock", folder, "--json"]
        variables = {**os.environ, **variables_of(served, LOCKED_AT)}
        finished = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return folder, json.loads(finished.stdout), served


def calls_of(entry, served, tools):
    """A null for a boolean would not pass the tool's schema, and the suite takes absence too."""
    given = {
        call["name"]: {key: value for key, value in call["arguments"].items() if value is not None}
        for call in served[entry].get("toolCalls", [])
    }
    if focal := tools.get(f"{key_of(entry)}_json_schema_2020_12_tool"):
        given["json_schema_echo"] = {"schema": focal["call_spec"]["listed_schema"]}
    for name, arguments in CALLS[entry.partition("@")[0]].items():
        yield f"{key_of(entry)}_{name}", given.get(name, arguments)


def test_each_scenario_is_run_or_is_of_a_feature_that_the_manual_lists_as_unsupported():
    manual = (ROOT / "docs/guides/mcp-tools.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|.*\|(.*)\|$", manual.partition("## Not supported")[2], re.MULTILINE)
    patterns = re.findall("`(.*?)`", "".join(rows))
    scenarios = client_scenarios()
    listed = {name for name in scenarios for pattern in patterns if fnmatch(name, pattern)}
    assert scenarios.keys() - listed == CALLS.keys()
    in_both = [name for name in CALLS if MODERN in scenarios[name] and len(scenarios[name]) > 1]
    assert in_both == IN_BOTH_ERAS


def test_lock_fetches_no_reference_and_names_each_tool_that_it_leaves_out(locked):
    _, report, served = locked
    count_passed(served["json-schema-ref-no-deref"]["checks"])
    left_out = [each["cause"] for each in report["diagnostics"] if each["code"] == "unusable-tool"]
    assert len(left_out) == 11
    assert all("`invalid_" in cause for cause in left_out)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_client_scenarios_pass(engine, locked):
    packages = installed_packages(locked[0])
    tools = {tool["name"]: tool for tool in packages.frozen.spec["tools"]}
    assert not [name for name in tools if "invalid_" in name]

    with serving_all() as served:
        calls = [(entry, *call) for entry in ENTRIES for call in calls_of(entry, served, tools)]
        turns = [{"call": [{name: arguments} for _, name, arguments in calls]}, {"say": "Done."}]
        scenario = {"input": "Go.", "model": turns, "env": variables_of(served, {})}
        with packages.playing(scenario) as (variables, _):
            finished = packages.run(engine, "run", "Go.", "--json", variables=variables)

    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert json.loads(finished.stdout)["tools_used"] == [
        {"name": name, "status": "error" if entry in NOT_AS_LOCKED else "ok"}
        for entry, name, _ in calls
    ]
    passed = {entry: count_passed(served[entry]["checks"]) for entry in ENTRIES}
    print(sum(passed.values()), "checks passed:", passed)
