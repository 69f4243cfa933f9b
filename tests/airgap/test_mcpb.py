"""The MCP bundle, judged and unpacked by the `mcpb` tool and started as a desktop host would."""

import asyncio
import json
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from services import downloads

from twincast.snapshot import load_snapshot
from twincast.verify.mock.server import MockServer
from twincast.verify.scenario import Scenario

WORKFLOW = """
twincast: 1
name: greeter
version: 1.0.0-rc.1
package: {engine: dependency, authors: ["상담팀 <desk@example.com>"], url: "https://example.com"}
model:
  provider: openai-compatible
  name: ${MODEL}
  base_url: ${LLM_URL}
  api_key: ${LLM_KEY}
  headers: {X-Team: "${TEAM}", X-Plan: "${PLAN}"}
env:
  MODEL: {default: granite}
  PLAN: {default: "$&5"}
  TEAM: {optional: true}
prompt: Answer briefly.
"""

# The library that hosts use to turn a manifest and the user's settings into a command.
CONFIGURE = """
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
const [extensionPath, settings] = process.argv.slice(1);
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`));
const options = { manifest, extensionPath, userConfig: JSON.parse(settings), pathSeparator: "/" };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
"""


@pytest.fixture(scope="module")
def node():
    folder = downloads.mcpb()
    return lambda *arguments: subprocess.check_output(["node", *arguments], cwd=folder, text=True)


def test_the_bundle_is_valid_and_runs_on_the_users_settings(twincast, node, tmp_path):
    (tmp_path / "workflow.yaml").write_text(WORKFLOW, "utf-8")
    bundle, folder = twincast("build", tmp_path, "--mcpb")["mcpb"], tmp_path / "extension"
    node("node_modules/.bin/mcpb", "unpack", bundle, folder)
    assert "validation passes" in node("node_modules/.bin/mcpb", "validate", folder)

    settings = json.loads((folder / "manifest.json").read_bytes())["user_config"]
    assert [name for name in settings if settings[name]["sensitive"]] == ["LLM_KEY"]
    assert [name for name in settings if settings[name]["required"]] == ["LLM_KEY", "LLM_URL"]

    scenario = Scenario.model_validate({"input": "Hi", "model": [{"say": "Hello"}]})
    with MockServer(load_snapshot(tmp_path).spec) as mock, mock.play(scenario, None) as playback:
        typed = json.dumps({"LLM_URL": f"http://{mock.address}/v1", "LLM_KEY": "typed-by-user"})
        server = json.loads(node("--input-type=module", "--eval", CONFIGURE, folder, typed))

        async def ask():
            async with Client(StdioServerParameters(**server)) as client:
                return await client.call_tool("run_workflow", {"input": "Hi"})

        assert asyncio.run(ask()).content[0].text == "Hello"

    [[request]] = playback.requests.values()
    headers = dict(request.headers)
    assert json.loads(request.body)["model"] == "granite"
    assert (headers["authorization"], headers["x-plan"]) == ("Bearer typed-by-user", "$&5")
    assert "x-team" not in headers
