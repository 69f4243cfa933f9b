"""Runs installed wheels through their public API: a job a line in, what was seen a line out.

It runs in the wheels' own environment. `driver.mjs` mirrors it.
"""

import asyncio
import importlib
import json
import os
import sys
import traceback


async def main():
    pipeline = None
    for line in sys.stdin:
        job = json.loads(line)
        if "package" in job:
            if pipeline:
                await pipeline.aclose()
            os.environ.update(job["variables"])
            pipeline = importlib.import_module(job["package"]).build_pipeline()
            continue
        seen = {"events": []}
        try:
            await play(pipeline, job, seen)
        except Exception:
            seen["crash"] = traceback.format_exc()
        print(json.dumps(seen), flush=True)


async def play(pipeline, job, seen):
    async def approve(request):
        return job["approvals"][len(request["tool"]) % len(job["approvals"])]

    identity = {"session": job["session"], "caller": job["caller"]}
    options = {"on_event": seen["events"].append, "approve": approve}
    seen["result"] = await pipeline.arun(json.loads(job["input"]), **identity, **options)
    if pending := seen["result"].pending:
        seen["resumed"] = await pipeline.aresume(
            pending.journal, **options | {"approve": job["resume"]}
        )


asyncio.run(main())
