"""Programs that use the wheel's API from threads, callbacks and event loops of their own.

The arguments are the package's module and the name of a program, whose result is printed as JSON.
"""

import asyncio
import importlib
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

package = importlib.import_module(sys.argv[1])
PAY = json.dumps({"calls": [["pay", {"how": "well"}]]})
ACT = json.dumps({"calls": [["act", {"how": "process_id"}]]})


async def blocked_approvals():
    """More people are asked than any default executor has threads, and none answers in time."""
    asked, cancel, over = [], asyncio.Event(), threading.Event()

    def approve(request):
        asked.append(request)
        return over.wait()

    options = {"approve": approve, "cancel": cancel}
    runs = [asyncio.create_task(package.arun(PAY, **options)) for _ in range(33)]
    while len(asked) < len(runs):
        await asyncio.sleep(0.01)
    by_name = os.environ["SERVICE_URL"].replace("127.0.0.1", "localhost")
    other = await package.arun("Hi", env={"SERVICE_URL": by_name})
    cancel.set()
    endings = {result["stop_reason"] for result in await asyncio.gather(*runs)}
    over.set()
    return [other["final_output"], *endings]


def once(work, outputs):
    """An `on_event` that does its work at the first event."""
    waiting = [work]
    return lambda event: waiting and outputs.append(waiting.pop()())


def runs_inside_callbacks():
    outputs = []

    def plain():
        return package.run("Hi")["final_output"]

    def nested():
        return package.run("Hi", on_event=once(plain, outputs))["final_output"]

    async def approve(request):
        return plain() == "well"

    package.run("Hi", on_event=once(nested, outputs))
    return [*outputs, package.run(PAY, approve=approve)["final_output"]]


def run_on_a_thread_that_a_callback_awaits():
    outputs = []
    with ThreadPoolExecutor() as pool:
        package.run("Hi", on_event=once(lambda: pool.submit(package.run, "Hi").result(), outputs))
    return outputs[0]["final_output"]


def close_inside_a_callback():
    pipeline, outputs = package.build_pipeline(), []

    def close():
        try:
            pipeline.close()
        except package.UsageError as error:
            return str(error)

    pipeline.run("Hi", on_event=once(close, outputs))
    return outputs[0]


def is_running(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def loops_closed_by_hand():
    """The descriptors that are open after each loop, and whether its MCP server still runs."""

    async def close(loop):
        loop.close()

    left = []
    for end in (lambda loop: loop.close(), lambda loop: asyncio.run(close(loop))) * 2:
        loop = asyncio.new_event_loop()
        child = int(loop.run_until_complete(package.arun(ACT))["final_output"])
        loop.stop()
        end(loop)
        left.append([len(os.listdir("/dev/fd")), is_running(child)])
    return left


def loop_closed_under_a_run():
    """The run is abandoned with its approval given, just before its write."""
    loop = asyncio.new_event_loop()

    async def approve(request):
        loop.stop()
        await asyncio.sleep(0)
        return True

    run = loop.create_task(package.arun(PAY, approve=approve))
    loop.run_forever()
    loop.close()
    return run.cancelled()


outcome = globals()[sys.argv[2]]()
print(json.dumps(asyncio.run(outcome) if asyncio.iscoroutine(outcome) else outcome))
