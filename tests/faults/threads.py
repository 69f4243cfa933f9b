"""Calls an installed wheel's API from threads, and reports as `threads.mjs` does.

The arguments are the package and a list of rounds. The calls of a round start together, each on a
thread of its own. An approval is given only when every other call of the round has been refused.
"""

import asyncio
import importlib
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

package = importlib.import_module(sys.argv[1])
synced = []
fsync = os.fsync


def noting_fsync(descriptor):
    fsync(descriptor)
    synced.append(str(os.fstat(descriptor).st_ino))


def play(calls):
    start, settled = threading.Barrier(len(calls)), threading.Barrier(len(calls))

    def approve(request):
        settled.wait()
        return True

    def perform(call):
        name, argument, options = call
        # Only calls that each run a loop of their own can race.
        function = getattr(package, f"a{name}")
        work = function(argument, **options, **({"approve": approve} if name == "resume" else {}))
        start.wait()
        try:
            return asyncio.run(work)["stop_reason"]
        except package.UsageError as error:
            settled.wait()
            return str(error)

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(perform, calls))


os.fsync = noting_fsync
print(json.dumps({"rounds": [play(calls) for calls in json.loads(sys.argv[2])], "synced": synced}))
