"""Calls a package's API as an application would: `python application.py PACKAGE FUNCTIONS`.

Each line of its input asks for a run or a resumption, or cancels the one under way. Each line of
its output is a result, with the events that carry the answer's text.
"""

import asyncio
import json
import os
import runpy
import sys
import traceback
from base64 import b64decode
from importlib import import_module
from typing import Any


async def answer(pipeline: Any, asked: Any, lent: dict[str, Any], cancel: asyncio.Event) -> None:
    events: list[Any] = []
    options = {**asked["options"], "on_event": events.append, "cancel": cancel}
    if asked["tools"]:
        options["tools"] = {name: lent[name] for name in asked["tools"]}
    for file in options.get("files", []):
        file["data"] = b64decode(file["data"])
    if "journal" in asked:
        result = await pipeline.aresume(asked["journal"], **options)
    else:
        result = await pipeline.arun(asked["input"], **options)
    texts = [event for event in events if event["type"].startswith("text")]
    print(json.dumps({"result": result, "events": texts}), flush=True)


async def main(package: str, functions: str) -> None:
    pipeline = import_module(package).build_pipeline()
    lent = runpy.run_path(functions)
    cancel = asyncio.Event()
    async with asyncio.TaskGroup() as runs:
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            asked = json.loads(line)
            if asked == "cancel":
                cancel.set()
            else:
                cancel = asyncio.Event()
                runs.create_task(answer_or_exit(pipeline, asked, lent, cancel))
    await pipeline.aclose()


async def answer_or_exit(*arguments: Any) -> None:
    """A thread waits for the next line, so an exception alone would not end the process."""
    try:
        await answer(*arguments)
    except Exception:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
