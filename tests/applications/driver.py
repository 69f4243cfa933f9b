"""An application of the concierge's wheel. It reads a job a line, and prints what it is told.

A job has `input` or `journal`, `options`, and `by`, which says how the events are read. With
`leave_at` or `wait_at`, the reader leaves at the first event of that type, or waits for a line.
"""

import asyncio
import base64
import json
import sys

import concierge
import httpx
import lent
from concierge.testing import scripted

OUTPUT = sys.stdout
sys.stdout = sys.stderr


def tell(value):
    print(json.dumps(value), file=OUTPUT, flush=True)


async def refuse(response):
    raise ValueError("not allowed")


def build(job):
    if "script" in job:
        return scripted(job["script"])
    client = None
    if job.get("client"):
        client = httpx.AsyncClient(headers={"x-client": "lent"}, follow_redirects=True)
    if job.get("client") == "faulty":
        client.event_hooks["response"].append(refuse)
    return concierge.build_pipeline(env=job.get("env"), http_client=client)


def options_of(job):
    options = {"tools": {name: getattr(lent, name) for name in job["tools"]}, **job["options"]}
    for file in options.get("files", []):
        if isinstance(file, dict) and "base64" in file:
            file["data"] = base64.b64decode(file.pop("base64"))
    return options


async def note(job, event):
    if event["type"] == job.get("wait_at"):
        del job["wait_at"]
        tell({"type": "waiting"})
        await asyncio.to_thread(sys.stdin.readline)
    tell(event)


async def perform(pipeline, job):
    options = options_of(job)
    if job["by"] == "astream":
        events = pipeline.astream(job["input"], **options)
        async for event in events:
            await note(job, event)
            if event["type"] == job.get("leave_at"):
                await events.aclose()
        return None
    if job["by"] == "stuck on_event":
        cancel = asyncio.Event()

        async def stick(event):
            cancel.set()
            await asyncio.Event().wait()

        result = await pipeline.arun(job["input"], on_event=stick, cancel=cancel, **options)
        return tell({"type": "result", "result": result})
    on_event = tell if job["by"] == "on_event" else lambda event: note(job, event)
    call = pipeline.aresume if "journal" in job else pipeline.arun
    given = job["journal"].encode() if job.get("as_bytes") else job.get("journal", job["input"])
    result = await call(given, on_event=on_event, **options)
    return tell({"type": "result", "result": result})


def perform_blocking(pipeline, job):
    for event in pipeline.stream(job["input"], **options_of(job)):
        asyncio.run(note(job, event)) if event["type"] == job.get("wait_at") else tell(event)
        if event["type"] == job.get("leave_at"):
            break


for line in sys.stdin:
    job = json.loads(line)
    try:
        pipeline = build(job)
        if job["by"] == "stream":
            perform_blocking(pipeline, job)
            pipeline.close()
        else:
            asyncio.run(perform(pipeline, job))
        if job.get("tell_requests"):
            tell({"type": "requests", "requests": pipeline.model_requests})
    except concierge.UsageError as error:
        tell({"type": "refusal", "message": str(error)})
    tell(None)
