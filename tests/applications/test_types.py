"""Type checkers know the functions, the events and the answer. An unused suppression fails too."""

import subprocess
import sys

from support.packages import ROOT

PYTHON = """
from typing import assert_type

import httpx
from concierge import HostFile, Pipeline, Tools, astream, build_pipeline, run, stream
from concierge.testing import scripted


async def find_guest(email: str, nights: int = 1) -> list[str]: return [email]
def book(room: str) -> None: ...
def refund(amount: int) -> str: return ""
def stamp(document: HostFile) -> bytes: return document["data"]
def must_have_nights(email: str, nights: int) -> None: ...


tools: Tools = {"find_guest": find_guest, "book": book, "refund": refund, "stamp": stamp}
result = run("Hi", tools=tools, history=[{"role": "user", "content": "a"}], files=["a.png"])
assert_type(result.output(), str)
assert_type(result.final_output, str | None)
run("Hi", tools={**tools, "book": refund})  # type: ignore[typeddict-item]
run("Hi", tools={**tools, "find_guest": must_have_nights})  # type: ignore[typeddict-item]
run("Hi", tools={"book": book})  # type: ignore[typeddict-item]
run("Hi", files=[{"name": "a.png", "data": "text"}])  # type: ignore[list-item]
for event in stream("Hi", tools=tools):
    if event["type"] == "text_delta":
        assert_type(event["text"], str)


async def main() -> None:
    async for event in astream("Hi", tools=tools):
        if event["type"] == "result":
            assert_type(event["result"].output(), str)


assert_type(build_pipeline(tools=tools, http_client=httpx.AsyncClient()), Pipeline[str, str])
double: Pipeline[str, str] = scripted({"tools": {}})
scripted({}).model_requests[0]["messages"]
"""

TYPESCRIPT = """
import { buildPipeline, run, stream, type Tools } from "concierge";
import { scripted } from "concierge/testing";

const tools: Tools = {
  find_guest: async ({ email, nights }) => [email.length, nights ?? 1],
  book: ({ room }, { signal }) => signal.aborted || room.trim(),
  refund: () => "paid",
  stamp: ({ document }) => document.data.byteLength,
};
const files = ["a.png", { name: "b.png", data: new Uint8Array() }];
const result = await run("Hi", { tools, files, history: [{ role: "user", content: "a" }] });
if (result.stop_reason === "completed") result.final_output.trim();
// @ts-expect-error
result.final_output.trim();
// @ts-expect-error
await run("Hi", { tools: { ...tools, book: ({ room }: { room: number }) => room } });
// @ts-expect-error
await buildPipeline({ fetch }).run("Hi", { tools: { ...tools, book: 1 } });
for await (const event of stream("Hi", { tools })) {
  if (event.type === "text_delta") event.text.trim();
  if (event.type === "result") event.result.final_output?.trim();
}
(await scripted({ tools: {} }).run("Hi")).final_output?.trim();
scripted({}).model_requests[0].messages;
buildPipeline({ tools }).checkVariables();
"""


def check(*command, cwd):
    finished = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_mypy(packages, tmp_path):
    (tmp_path / "use.py").write_text(PYTHON)
    options = ["--strict", "--python-executable", packages.installed.python]
    check(sys.executable, "-m", "mypy", *options, "use.py", cwd=tmp_path)


def test_tsc(packages, tmp_path):
    (tmp_path / "node_modules").symlink_to(packages.installed.npm_prefix / "node_modules")
    (tmp_path / "use.mts").write_text(TYPESCRIPT)
    tsc = ROOT / "node-runtime" / "node_modules" / "typescript" / "bin" / "tsc"
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023"]
    check("node", tsc, *options, "use.mts", cwd=tmp_path)
