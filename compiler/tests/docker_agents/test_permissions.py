"""What restricted a docker-agent still does after its import, or is named as a thing to do."""

import json

import pytest
from support.docker_agents import alone

GATEWAY = ["mcp", "gateway", "run"]


def test_permissions_block_allow_and_ask_as_they_did(imported):
    permissions = {
        "deny": ["shell:cmd=rm *", "remove_*", "read_file:path=*.pem"],
        "allow": ["shell:cmd=r*", "shell:cmd=git *:cwd=docs", "write_file"],
        "ask": ["list_directory"],
    }
    file = alone({"type": "shell"}, {"type": "filesystem"}, top={"permissions": permissions})
    calls = [
        ("shell", {"cmd": "RM -r a/b"}, "denied"),
        ("shell", {"cmd": "rsync a/b c"}, "runs"),
        ("shell", {"cmd": "git log", "cwd": "docs"}, "runs"),
        ("shell", {"cmd": "git log"}, "asks"),
        ("remove_directory", {"paths": ["a"]}, "denied"),
        ("read_file", {"path": "key.pem"}, "denied"),
        ("read_file", {"path": "a.txt"}, "runs"),
        ("write_file", {"path": "a", "content": ""}, "runs"),
        ("create_directory", {"paths": ["a"]}, "asks"),
        ("list_directory", {"path": "."}, "asks"),
    ]
    assert_fates(imported(file), calls)


def test_permissions_cover_tools_that_the_import_did_not_know(imported):
    path = {"name": "path", "in": "query", "schema": {}}
    methods = {"find": "get", "peek": "get", "Drop_all": "delete", "add": "post", "note": "post"}
    paths = {
        f"/{name}": {method: {"operationId": name, "parameters": [path]}}
        for name, method in methods.items()
    }
    permissions = {"deny": ["drop_*", "*:path=/etc*"], "allow": ["n*", "drop_all"], "ask": ["peek"]}
    file = alone(
        {"type": "openapi", "url": "https://example.com/api.json"}, top={"permissions": permissions}
    )
    calls = [
        ("find", {"path": "a"}, "runs"),
        ("find", {"path": "/ETC/passwd"}, "denied"),
        ("find", {"path": ["/etc/passwd"]}, "asks"),
        ("peek", {}, "asks"),
        ("Drop_all", {}, "denied"),
        ("add", {}, "asks"),
        ("note", {}, "runs"),
    ]
    document = json.dumps({"openapi": "3.0.3", "paths": paths})
    assert_fates(imported(file, {"api.json": document}), calls)


def assert_fates(team, calls):
    for approve, passing in ((True, ("runs", "asks")), (False, ("runs",))):
        result = team.run(
            model=[{"call": [{name: arguments} for name, arguments, _ in calls]}, {"say": "Done."}],
            tools={name: {"json": "done"} for name, _, fate in calls if fate in passing},
            approve=approve,
        )
        expected = ["ok" if fate in passing else "blocked" for *_, fate in calls]
        assert [use["status"] for use in result["tools_used"]] == expected


@pytest.mark.parametrize(
    ("file", "guards", "noted"),
    [
        (
            alone(
                {"type": "shell"},
                hooks={"pre_tool_use": [{"matcher": "shell|other"}]},
                top={"permissions": {"allow": ["*"]}},
            ),
            [{"tool": "shell", "approve": True}],
            "No hook runs here",
        ),
        (
            alone({"type": "shell", "sandbox": {"paths": ["."]}}),
            [{"tool": "confined_shell", "approve": True}],
            "confined by `sandbox`",
        ),
        (
            alone(
                {"type": "mcp", "command": "tracker"},
                top={"permissions": {"deny": ["close", "drop_*"]}},
            ),
            [
                {"tool": "tracker_server", "only": ["close", "drop_*"], "max_calls": 0},
                {"tool": "tracker_server", "read_only": False, "approve": True},
            ],
            "",
        ),
        (
            alone(
                {"type": "mcp", "command": "docker", "args": [*GATEWAY, "--servers=duckduckgo"]},
                readonly=True,
            ),
            [{"tool": "duckduckgo_server", "read_only": False, "max_calls": 0}],
            "Install `duckduckgo`",
        ),
        (
            alone(
                {"type": "fetch"},
                top={"permissions": {"allow": ["fetch"], "deny": ["fetch:urls=*x*"]}},
            ),
            [{"tool": "fetch", "approve": True}],
            "",
        ),
        (
            alone(
                {"type": "script", "shell": {"clean": {"cmd": "rm -r build"}}},
                top={"runtime": {"sandbox": True}},
            ),
            [{"tool": "clean", "approve": True}],
            "Write the host function `clean`",
        ),
        (alone({"type": "filesystem"}, readonly=True), None, "Read tools.py"),
    ],
)
def test_what_restricted_an_agent_stays_or_is_a_thing_to_do(imported, file, guards, noted):
    team = imported(file)
    assert team.workflow().get("guards") == guards
    assert noted in team.notes("todo")
