"""`twincast import`, on the agents, models and toolsets of docker-agent files."""

import json
import os
import runpy
import sys
import textwrap
from pathlib import Path

import pytest
from support.docker_agents import agent, alone

TEAM = """
    version: "2"
    metadata: {author: Kim, license: MIT, version: 1.4}
    agents:
      root:
        model: openai/gpt-5
        instruction: "Help. Write {{name}} and ${HOME} as they are."
        sub_agents: [librarian]
        handoffs: [billing]
        toolsets: [{type: think}]
      librarian:
        model: anthropic/claude-sonnet-4-5
        description: Finds the rules.
        instruction: Search first.
        add_prompt_files: [STYLE.md]
        rag: [rules]
      billing:
        model: mistral/mistral-small
        instruction: Settle bills.
        handoffs: [root]
        toolsets:
          - type: api
            api_config:
              name: get-bill
              endpoint: https://bills.example.com/bills/${id}?lang=${env.BILL_LANG || 'ko'}
              headers: {Authorization: "Bearer ${env.BILLS_TOKEN}"}
              args: {id: {description: The number of the bill.}}
    rag:
      rules:
        docs: [./docs]
        strategies: [{type: bm25, limit: 2}]
"""


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_team_delegates_searches_hands_off_and_calls_its_api(imported, saved):
    beside = {
        "STYLE.md": saved("Be brief.\n"),
        "docs/a/refunds.md": saved("Refunds take a week.\n"),
    }
    team = imported(saved(textwrap.dedent(TEAM)), beside)
    librarian = {"model": [{"call": {"rules": {"query": "refunds"}}}, {"say": "A week."}]}
    billing = {
        "model": [{"call": {"get-bill": {"id": "7"}}}, {"say": "It is paid."}],
        "tools": {"get-bill": {"json": {"paid": True}}},
    }
    calls = [{"think": {"input": "Hm."}}, {"librarian": {"input": "Refunds?"}}, {"billing": {}}]
    result = team.run(
        model=[{"call": call} for call in calls], tools={"librarian": librarian, "billing": billing}
    )
    assert result["final_output"] == "It is paid."
    assert [(use["name"], use["status"]) for use in result["tools_used"]] == [
        (name, "ok")
        for name in ("think", "librarian", "librarian/rules", "billing", "billing/get-bill")
    ]
    top = team.workflow()
    assert (top["name"], top["version"]) == ("desk", "1.4.0")
    assert top["package"] == {"authors": ["Kim"], "license": "MIT"}
    assert top["prompt"] == r"Help. Write \{{name}} and $${HOME} as they are."
    assert team.workflow("librarian")["prompt"] == "Search first.\n\nBe brief.\n"
    assert team.workflow("billing")["env"] == {"BILL_LANG": {"default": "ko"}}
    assert team.workflow("billing")["tools"]["get-bill"]["http"] == {
        "url": "https://bills.example.com/bills/{{ id }}?lang=${BILL_LANG}",
        "headers": {"Authorization": "Bearer ${BILLS_TOKEN}"},
    }
    assert team.notes("dropped") == ""


OPENAI = {"provider": "openai", "name": "gpt-5", "api_key": "${OPENAI_API_KEY}"}
CLAUDE = {"provider": "anthropic", "name": "claude-x", "api_key": "${ANTHROPIC_API_KEY}"}
CHAT = {"provider": "openai-compatible"}


@pytest.mark.parametrize(
    ("model", "block"),
    [
        ({"type": "openai", "model": "gpt-5"}, OPENAI),
        ("openai/gpt-5", OPENAI),
        ({"model": "anthropic/claude-x", "thinking_budget": {"tokens": 0}}, CLAUDE),
        ({"model": "openai/gpt-5, anthropic/claude-x"}, {**OPENAI, "fallback": [CLAUDE]}),
        (
            {"provider": "openai", "model": "gpt-5", "thinking_budget": "low", "temperature": 0},
            {**OPENAI, "temperature": 0, "extra": {"reasoning": {"effort": "low"}}},
        ),
        (
            {
                "provider": "anthropic",
                "model": "claude-x",
                "thinking_budget": 2048,
                "temperature": 0,
            },
            {
                **CLAUDE,
                "max_tokens": 10240,
                "extra": {"thinking": {"type": "enabled", "budget_tokens": 2048}},
            },
        ),
        (
            {
                "provider": "anthropic",
                "model": "claude-x",
                "base_url": "https://proxy.example.com/",
            },
            {**CLAUDE, "base_url": "https://proxy.example.com/v1"},
        ),
        (
            {"provider": "own", "model": "m", "top_p": 0.5},
            {
                **CHAT,
                "name": "m",
                "base_url": "${LLM_URL}/v1",
                "api_key": "${OWN_KEY}",
                "extra": {"top_p": 0.5},
            },
        ),
        (
            {"provider": "dmr", "model": "ai/qwen3"},
            {**CHAT, "dialect": "local", "name": "ai/qwen3", "base_url": "${DMR_URL}"},
        ),
        (
            {"provider": "acme", "model": "m"},
            {**CHAT, "name": "m", "base_url": "${ACME_BASE_URL}", "api_key": "${ACME_API_KEY}"},
        ),
        (
            {
                "provider": "azure",
                "model": "m",
                "base_url": "https://a.example.com/openai/deployments/m",
                "provider_opts": {"api_version": "2024-10-21"},
            },
            {
                **CHAT,
                "dialect": "azure",
                "name": "m",
                "base_url": "https://a.example.com/openai/deployments/m",
                "headers": {"api-key": "${AZURE_API_KEY}"},
                "query": {"api-version": "2024-10-21"},
            },
        ),
    ],
)
def test_a_model_becomes_a_block_for_its_api(imported, model, block):
    providers = {"own": {"base_url": "http://llm:8000/v1", "token_key": "OWN_KEY"}}
    file = alone(model="chosen", top={"models": {"chosen": model}, "providers": providers})
    assert imported(file).workflow()["model"] == block


def test_a_server_takes_its_definition_and_loses_the_authors_paths(imported):
    file = """
        mcps:
          files:
            command: npx
            args: [-y, "@acme/server-files@1.0.0", --port, 8080, /home/kim/notes]
            env: {MODE: "${MODE}", DEPTH: 2}
            tools: [read, write]
        agents:
          root:
            model: openai/gpt-5
            instruction: Help.
            toolsets:
              - type: mcp
                ref: files
                tools: [read]
                env: {DEPTH: $DEPTH}
                instruction: Read first.
              - {type: mcp, ref: "docker:rare"}
              - {type: mcp, remote: {url: "http://localhost:9000/sse", transport_type: sse}}
    """
    team = imported(file)
    assert team.workflow()["prompt"] == "Help.\n\nRead first.\n"
    assert [entry["mcp"] for entry in team.workflow()["tools"].values()] == [
        {
            "command": ["npx", "-y", "@acme/server-files@1.0.0", "--port", "8080", "${FILES_PATH}"],
            "env": {"DEPTH": "${DEPTH}", "MODE": "${MODE}"},
            "tools": ["read"],
        },
        {"command": ["docker", "mcp", "gateway", "run", "--servers", "rare"]},
        {"url": "${SERVICE_URL}/sse"},
    ]
    assert "Streamable HTTP" in team.notes("todo")


def test_an_openapi_document_is_carried_or_asked_for(imported, tmp_path):
    operations = {"get": {"operationId": "listPets"}, "post": {}}
    document = {"openapi": "3.0.3", "servers": [{"url": "/v3"}], "paths": {"/pets": operations}}
    file = alone({"type": "openapi", "url": "https://pets.example.com/docs/api.json"})
    lacking = imported(file)
    assert lacking.code == 1
    assert "https://pets.example.com/docs/api.json as openapi/pets_api.json" in lacking.notes(
        "todo"
    )
    lacking.folder.rename(tmp_path / "first")
    workflow = imported(file, {"api.json": json.dumps(document)}).workflow()
    assert workflow["tools"]["pets_api"]["openapi"]["base_url"] == "https://pets.example.com/v3"
    assert workflow["guards"] == [{"tool": "pets_api", "read_only": False, "approve": True}]


@pytest.mark.parametrize(
    ("agents", "gone"),
    [
        ({"root": agent(sub_agents=["a"]), "a": agent(handoffs=["root"])}, "`a` to `root`"),
        ({"root": agent(sub_agents=["a"]), "a": agent(sub_agents=["root"])}, "`a` to `root`"),
        ({name: agent(handoffs=list("abcdefg")) for name in "abcdefg"}, "b to c"),
    ],
)
def test_a_circle_that_cannot_be_frozen_is_cut_with_a_note(imported, agents, gone):
    team = imported({"agents": agents})
    assert team.code == 0, team.report
    assert gone in team.notes("dropped")


def test_later_versions_share_toolsets_and_keep_texts_in_files(imported):
    search = {"type": "rag", "rag_config": {"tool": {"name": "rules"}, "docs": ["*.txt"]}}
    root = agent(search, instruction="", instruction_file=".prompts/help.md", use_toolsets=["web"])
    web = {"type": "fetch", "allowed_domains": ["example.com", ".example.org"]}
    file = {"version": "12", "toolsets": {"web": web}, "agents": {"root": root}}
    workflow = imported(file, {".prompts/help.md": "Help well.", "a.txt": "No refunds."}).workflow()
    assert workflow["prompt"] == "Help well."
    assert workflow["tools"]["rules"]["rag"]["files"] == ["knowledge/rules/**/*"]
    hosts = ["example.com", "*.example.com", "*.example.org"]
    assert workflow["tools"]["fetch"]["http"]["hosts"] == hosts


def test_the_first_version_and_unknown_settings_are_accounted_for(imported):
    file = {
        "version": "0",
        "env": {"A": "b"},
        "agents": {"작가": agent(name="Writer", think=True, todo={"shared": True}, novelty=1)},
        "models": {"spare": {"type": "openai", "model": "gpt-4o"}},
    }
    team = imported(file)
    assert {"think", "create_todo"} <= team.workflow()["tools"].keys()
    assert [line.partition(":")[0] for line in team.notes("dropped").splitlines()] == [
        "env, agents.작가.novelty",
        "models.spare",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="Scripts need a POSIX shell.")
def test_the_written_functions_do_the_work_and_stay_in_their_folder(
    imported, tmp_path, monkeypatch
):
    script = {"cmd": 'touch ran\nprintf %s "$text"', "args": {"text": {}}}
    kinds = [{"type": kind} for kind in ("filesystem", "shell", "todo", "memory", "user_prompt")]
    monkeypatch.chdir(tmp_path)
    scripts = {
        "print": script,
        "a-b": {"cmd": "printf %s 'token=abc123def' --key a.txt $ADDED"},
        "a_b": {"cmd": "printf other"},
    }
    team = imported(alone(*kinds, {"type": "script", "shell": scripts}))
    assert not list(tmp_path.rglob("ran"))
    monkeypatch.chdir(team.folder)
    lent = runpy.run_path("tools.py")
    assert {name.replace("-", "_") for name in team.workflow()["tools"]} <= lent.keys()
    monkeypatch.setenv("SHELL", "/bin/sh")
    monkeypatch.setenv("A_B_SECRET", "a  *")
    assert lent["a_b"](ADDED="undeclared") == "token=a  *--keya.txt"
    assert lent["a_b_2"]() == "other"
    # The reading lasts until the last process that has the pipe open is gone.
    os.mkfifo("pipe")
    stopped = lent["shell"](cmd="exec 3<>pipe; (sleep 20; echo alive >&3) & wait", timeout=0.2)
    assert "Stopped after" in stopped["output"]
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        os.set_blocking(pipe.fileno(), True)
        assert pipe.read() == b""
    assert lent["run_print"](text="$(exit 1); 'a'") == "$(exit 1); 'a'"
    lent["write_file"](path="a/b.txt", content="one\r\ntwo\r\n")
    lent["edit_file"](path="a/b.txt", edits=[{"oldText": "one\ntwo", "newText": "one\n2"}])
    assert Path("a/b.txt").read_bytes() == b"one\r\n2\r\n"
    assert lent["search_files_content"](path="a", query="2") == ["a/b.txt:2: 2"]
    assert lent["shell"](cmd="ls; exit 3", cwd="a") == {"exit_code": 3, "output": "b.txt\n"}
    with pytest.raises(PermissionError):
        lent["read_file"](path="../source/desk.yaml")
    kept = lent["add_memory"](memory="Kim likes tea")
    assert runpy.run_path("tools.py")["search_memories"](query="TEA kim") == [kept]
    (step,) = lent["create_todo"](description="Brew")
    lent["update_todos"](updates=[{"id": step["id"], "status": "completed"}])
    assert lent["list_todos"]() == [step | {"status": "completed"}]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ({"agents": {}}, "agents is empty"),
        ({"agents": ["root"]}, "agents must be an object"),
        (alone(model="large"), "agents.root.model names `large`"),
        (alone(model="a", top={"models": {"a": {"model": "a,b/c"}}}), "defined by itself"),
        (alone(sub_agents=["nobody"]), "agents.root.sub_agents names `nobody`"),
        (alone({"type": "mcp", "ref": "none"}), "which `mcps` does not define"),
        (alone({"type": "mcp"}), "agents.root.toolsets[0] needs a `command`"),
        (alone(top={"permissions": {"deny": ["[z-a]"]}}), "permissions.deny has `[z-a]`"),
        (alone(instruction=["a"]), "agents.root.instruction must be text"),
    ],
)
def test_a_file_that_docker_agent_would_refuse_is_refused_with_the_reason(imported, file, cause):
    team = imported(file)
    assert team.code == 2
    assert cause in json.dumps(team.report)
    assert not team.folder.exists()
