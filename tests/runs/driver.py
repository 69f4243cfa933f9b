"""Makes one call of an installed wheel's API for each line. `driver.mjs` is its twin.

`answers` are those of the `approve` callback, in order. The process kills itself at the stage
that `die_at` names, and the run is cancelled at the call of the tool that `cancel_at` names.
"""

import asyncio
import importlib
import json
import os
import signal
import sys
import time
import traceback

BLOCK_SECONDS = 0.3

package = importlib.import_module(sys.argv[1])
pipeline = package.build_pipeline()


def die():
    os.kill(os.getpid(), signal.SIGKILL)


async def perform(cancel, call, argument, answers=None, die_at=None, cancel_at=None, **options):
    events, asked = [], []

    def watch(event):
        events.append(event)
        if die_at and event.get("stage") == die_at:
            die()
        if event["type"] == "tool_call" and event["name"] == cancel_at:
            cancel.set()

    async def approve(request):
        asked.append(request)
        answer = answers[len(asked) - 1]
        if answer == "die":
            die()
        if answer == "raise":
            raise RuntimeError("Nobody is there.")
        if answer == "cancel":
            cancel.set()
            await asyncio.Future()
        if answer == "block":
            time.sleep(BLOCK_SECONDS)
            return True
        if isinstance(answer, float):
            return await asyncio.sleep(answer, True)
        return answer

    if answers is not None:
        options["approve"] = approve
    try:
        if call == "replay":
            result = await pipeline.replay(argument, watch)
        else:
            function = package.arun if call == "run" else package.aresume
            result = await function(argument, on_event=watch, cancel=cancel, **options)
    except package.UsageError as error:
        return {"refusal": str(error)}
    return {**result, "events": events, "asked": asked}


async def answer(cancel, order):
    try:
        print(json.dumps(await perform(cancel, **order)), flush=True)
    except Exception:
        traceback.print_exc()
        die()


async def main():
    cancel, answering = asyncio.Event(), set()
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        order = json.loads(line)
        if order["call"] == "cancel":
            cancel.set()
        else:
            cancel = asyncio.Event() if cancel.is_set() else cancel
            answering.add(asyncio.create_task(answer(cancel, order)))
    await asyncio.gather(*answering)


asyncio.run(main())
