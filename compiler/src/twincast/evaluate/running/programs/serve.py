"""Serves an installed wheel to `twincast eval`: `python serve.py MODULE`.

`running/process.py` describes the messages. This runs beside the package, so it uses only the
standard library.
"""

import asyncio
import json
import os
import sys
import time
import traceback
from base64 import b64decode
from contextvars import ContextVar
from importlib import import_module
from itertools import count
from typing import Any

package = import_module(sys.argv[1])
current: ContextVar[Any] = ContextVar("current")
questions: dict[int, asyncio.Future[Any]] = {}
numbers = count()


def tell(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


async def stand_in(effect: Any, files: Any) -> Any:
    order = current.get()
    if effect.kind not in order["asks"]:
        return None
    number = next(numbers)
    questions[number] = asyncio.get_running_loop().create_future()
    fields = {**effect._asdict(), "deadline": None}
    fields.pop("deltas", None)
    contents = files.contents if effect.kind == "host" else {}
    tell({"order": order["order"], "question": number, "effect": fields, "contents": contents})
    try:
        answer = await questions[number]
    finally:
        del questions[number]
    files.contents.update(answer["contents"])
    return answer["reply"]


async def result_of(pipeline: Any, order: Any) -> Any:
    if order["do"] == "replay":
        return await pipeline.replay(order["journal"])
    # The stand-in answers for the functions, but a run does not start without them.
    options = {**order["options"], "tools": dict.fromkeys(order["functions"], object)}
    if order["do"] == "resume":
        return await pipeline.aresume(order["journal"], **options)
    for file in options.get("files", []):
        file["data"] = b64decode(file["data"])
    return await pipeline.arun(order["input"], journal=order["journal"], **options)


async def carry_out(pipeline: Any, order: Any) -> None:
    current.set(order)
    started = time.perf_counter()
    try:
        result = await result_of(pipeline, order)
        tell({"order": order["order"], "result": result, "seconds": time.perf_counter() - started})
    except package.UsageError as error:
        tell({"order": order["order"], "refusal": str(error)})
    except Exception:
        # A thread waits for the next line, so an exception alone would not end the process.
        traceback.print_exc()
        os._exit(1)


async def main() -> None:
    pipeline = package.Pipeline(package._open_snapshot(), stand_in=stand_in)
    async with asyncio.TaskGroup() as orders:
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            message = json.loads(line)
            if message == "close":
                await pipeline.aclose()
                return
            if "do" in message:
                orders.create_task(carry_out(pipeline, message))
            elif (question := questions.get(message["question"])) and not question.done():
                question.set_result(message)
        # The evaluation is gone. Its journals are left as a crash leaves them, fit to be resumed.
        os._exit(1)


asyncio.run(main())
