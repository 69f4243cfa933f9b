"""Runs installed wheels through their public API: a job a line in, what was seen a line out.

It runs in the wheels' own environment, and its argument is `host.py`. `driver.mjs` mirrors it.
"""

import asyncio
import importlib
import json
import os
import runpy
import sys
import traceback
from types import SimpleNamespace

host = SimpleNamespace(**runpy.run_path(sys.argv[1]))


async def main():
    pipeline = None
    for line in sys.stdin:
        job = json.loads(line, object_hook=host.unmarking)
        if "package" in job:
            if pipeline:
                await pipeline.aclose()
            os.environ.update(job["variables"])
            pipeline = importlib.import_module(job["package"]).build_pipeline()
            continue
        seen = {"events": [], "deltas": [], "calls": []}
        try:
            await play(pipeline, job, seen)
        except Exception as error:
            is_under_way = "journal" in job or seen["events"]
            is_refusal = type(error).__name__ == "UsageError" and not is_under_way
            seen |= {"refused": str(error)} if is_refusal else {"crash": traceback.format_exc()}
        print(json.dumps(seen), flush=True)


async def play(pipeline, job, seen):
    """A job with a `journal` resumes that text. A journal in a file is resumed at once."""

    async def approve(request):
        return job["approvals"][len(request["tool"]) % len(job["approvals"])]

    tools = host.functions(job["answers"], lambda *call: seen["calls"].append(call))
    shared = {"on_event": host.listener(seen), "tools": tools}
    journal = job.get("journal")
    if journal is None:
        options = job["options"] | shared | {"approve": approve}
        seen["result"] = await start(pipeline, job, options)
        pending = seen["result"].pending
        journal = pending.journal if pending and not pending.journal.startswith("{") else None
    if journal is not None:
        seen["resumed"] = await pipeline.aresume(journal, **shared, approve=job["resume"])


async def start(pipeline, job, options):
    if not job["iterates"]:
        return await pipeline.arun(job["input"], **options)
    on_event = options.pop("on_event")
    *events, last = [event async for event in pipeline.astream(job["input"], **options)]
    for event in events:
        on_event(event)
    return last["result"]


asyncio.run(main())
