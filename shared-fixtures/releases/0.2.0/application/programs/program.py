"""A program that uses what the Python API has for applications.

    python program.py FOLDER

FOLDER is a state folder, which may also hold the journals of paused runs. The program resumes
those, adds a turn to the conversation and leaves a paused run of its own. It prints rows of JSON.
"""

import asyncio
import json
import sys
from pathlib import Path

import httpx
from claims_desk import (
    Event,
    HostFile,
    Output,
    Result,
    RunOptions,
    StreamEvent,
    Tools,
    UsageError,
    astream,
    build_pipeline,
    stream,
)
from claims_desk.testing import scripted

FOLDER = Path(sys.argv[1])
ENV = {
    "LLM_URL": "https://llm.example.com/v1",
    "TWINCAST_NOW": "2026-01-01T00:00:00Z",
    "TWINCAST_SEED": "sample",
    "TWINCAST_STATE_DIR": str(FOLDER),
}
CLAIM = "The lid is cracked."
NOTE: RunOptions = {"files": [{"name": "note.txt", "data": b"Dropped at the door."}]}


def show(*row: object) -> None:
    print(json.dumps(row))


def weigh(note: HostFile) -> int:
    show("weigh", note["name"], note["media_type"], note["size"], note["text"], len(note["data"]))
    return note["size"]


async def file_claim(number: int) -> object:
    show("file_claim", number)
    return {"name": "receipt.txt", "media_type": "text/plain", "data": f"Claim {number}".encode()}


TOOLS: Tools = {"weigh": weigh, "file_claim": file_claim}


def answer(request: httpx.Request) -> httpx.Response:
    """The first model is down, and its fallback streams the answer."""
    if json.loads(request.content)["model"] == "clerk":
        return httpx.Response(503)
    choices = [{"delta": {"content": "It is "}}, {"delta": {"content": "filed."}}]
    chunks = [{"choices": [each]} for each in (*choices, {"delta": {}, "finish_reason": "stop"})]
    events = "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
    return httpx.Response(200, headers={"content-type": "text/event-stream"}, text=events)


def show_result(result: Result[Output]) -> None:
    show("result", result.stop_reason, result.output(), result.state, result.trace_digest)
    for file in result.artifacts or []:
        show("artifact", file.title, file.media_type, file.encoding, file.content)


def show_event(event: Event | StreamEvent[Output]) -> None:
    if event["type"] == "fallback":
        show("fallback", event["role"], event["number"], event["model"], event["error"])
    elif event["type"] == "text_delta":
        show("text_delta", event["text"])
    elif event["type"] == "text_reset":
        show("text_reset")
    elif event["type"] == "result":
        show_result(event["result"])


async def use_own_client() -> None:
    async with httpx.AsyncClient(transport=httpx.MockTransport(answer)) as client:
        pipeline = build_pipeline(env=ENV, tools=TOOLS, http_client=client)
        pipeline.check_variables()
        for path in sorted(FOLDER.glob("*.jsonl")):
            text = path.read_text("utf-8")
            show_result(await pipeline.aresume(text, approve=True, on_event=show_event))

        options: RunOptions = {**NOTE, "session": "ticket-7", "approve": lambda call: True}
        async for event in pipeline.astream(CLAIM, **options):
            show_event(event)

        history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Yes?"}]
        options = {**NOTE, "history": history, "state": {"claims": 7}, "portable": True}
        paused = await pipeline.arun(CLAIM, **options)
        assert paused.pending is not None
        show("pending", paused.pending.tool, paused.pending.args)
        (FOLDER / "paused-by-python.jsonl").write_bytes(paused.pending.journal.encode())
        await pipeline.aclose()


async def use_functions() -> None:
    async for event in astream("Hello", env=ENV, tools=TOOLS):
        show_event(event)


def use_double() -> None:
    script = {"weigh": {"json": 3}, "reply": {"model": [{"say": "Done."}]}}
    double = scripted({"tools": script})
    for event in double.stream(CLAIM, files=NOTE["files"], tools=TOOLS, approve=lambda call: True):
        show_event(event)
    show("model_requests", [body["model"] for body in double.model_requests])
    double.close()


try:
    next(stream("Hello", env=ENV))
except UsageError as error:
    show("refused", "file_claim" in str(error))
asyncio.run(use_functions())
asyncio.run(use_own_client())
use_double()
