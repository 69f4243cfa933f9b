"""Programs that use the wheel's API from threads, callbacks and event loops of their own.

The arguments are the package's module and the name of a program, whose result is printed as JSON.
"""

import asyncio
import importlib
import json
import os
import sys
import threading

package = importlib.import_module(sys.argv[1])
PAY = json.dumps({"calls": [["pay", {"how": "well"}]]})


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


outcome = globals()[sys.argv[2]]()
print(json.dumps(asyncio.run(outcome) if asyncio.iscoroutine(outcome) else outcome))
