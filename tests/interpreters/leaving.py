"""Ends while endless code runs, and says what is running when the interpreter is closed."""

import asyncio
import json
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import wasmtime

from twincast_runtime.world.code.machine import load_machine
from twincast_runtime.world.code.native import Program
from twincast_runtime.world.code.replies import Call, result_limits

running, has_begun = [], threading.Event()
run, close = Program.run, wasmtime.Engine.close


def watched_run(*arguments):
    running.append(arguments)
    has_begun.set()
    try:
        return run(*arguments)
    finally:
        time.sleep(0.2)  # A thread that is slow to leave.
        running.pop()


def watched_close(engine):
    wasmtime.Engine.close = close
    print(len(running), "calls are running")
    close(engine)


def call(seconds):
    source = "function main() { for (;;); }"
    request = {"source": source, "arguments": {}, "seed": "1" * 64, "most": result_limits(100)}
    with suppress(Exception):
        asyncio.run(machine.run(Call(json.dumps(request), 0, seconds, 64, 100)))


Program.run, wasmtime.Engine.close = watched_run, watched_close
machine = load_machine(Path(sys.argv[1], "javascript"), os.environ).result()
if sys.argv[2] == "timed out":
    call(0.1)
else:
    threading.Thread(target=call, args=[60], daemon=True).start()
    has_begun.wait()
    time.sleep(0.1)
