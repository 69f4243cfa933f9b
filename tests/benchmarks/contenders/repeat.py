"""Keeps a contender warm: makes a batch of runs for each line of input, and prints its cost."""

import asyncio
import json
import runpy
import sys
import time

answer = runpy.run_path(sys.argv[1])["answer"]


async def run_batch(question: str, runs: int, at_once: int) -> dict:
    answers = set()
    waiting = iter(range(runs))

    async def work() -> None:
        for _ in waiting:
            answers.add(await answer(question))

    wall, cpu = time.perf_counter(), time.process_time()
    await asyncio.gather(*(work() for _ in range(at_once)))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return {"answers": list(answers), "wall_ms": wall * 1000, "cpu_ms": cpu * 1000}


with asyncio.Runner() as runner:
    for line in sys.stdin:
        print(json.dumps(runner.run(run_batch(*json.loads(line)))), flush=True)
