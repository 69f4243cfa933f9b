"""200 callers keep one gateway busy with a model that takes a second, against one caller alone.

All start at the same instant, and each asks again as soon as it is answered, `rounds` times. The
callers, the model and the orders API are bare sockets in this process, so that the gateway is what
is measured. Its CPU time and memory, with those of its runners, are read from Linux's /proc.
"""

import asyncio
import json
import re
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from prometheus_client import ProcessCollector
from services.postgres import postgres
from support.gateway import Site, call_request

from twincast.snapshot import load_snapshot

from .instant_server import ANSWER, QUESTION, STATUSES, TOKEN, USAGE, next_turn
from .peers import WORKFLOW

CALLERS = 200
MODEL_SECONDS = 1
RUNS_ALONE = 5
GREETING = "Hello"
ANSWERS = {QUESTION: ANSWER, GREETING: "There is nothing to look up."}
CASES = {"three model turns and two tool calls": QUESTION, "one model turn": GREETING}


def main(rounds: int) -> None:
    print(f"  {CALLERS} callers, {rounds} runs each; the model takes {MODEL_SECONDS} s a turn")
    for name, database in (("SQLite", nullcontext), ("PostgreSQL", postgres)):
        for case, question in CASES.items():
            with tempfile.TemporaryDirectory(prefix="twincast-load-") as folder, database() as db:
                print(f"  {name}, {case}")
                asyncio.run(measure(Path(folder), db, question, rounds))


async def measure(folder: Path, db: str | None, question: str, rounds: int) -> None:
    services = await asyncio.start_server(be_the_services, "127.0.0.1", 0, backlog=CALLERS)
    place = f"127.0.0.1:{services.sockets[0].getsockname()[1]}"
    env = {"LLM_URL": f"http://{place}/v1", "ORDERS_URL": f"http://{place}", "ORDERS_TOKEN": TOKEN}
    env["TWINCAST_ALLOW_LOCAL"] = place
    site = Site(folder, {"workflows": {"two-lookups": {"env": env}}}, db)
    site.deploy(load_snapshot(WORKFLOW))
    tokens = [site.token(f"caller-{number}", "two-lookups") for number in range(CALLERS)]

    with site.serving() as gateway:
        url = f"{gateway.url}/w/two-lookups/mcp"
        processes = [
            ProcessCollector(pid=lambda pid=pid: pid, registry=None)
            for pid in (gateway.child.pid, *gateway.runners())
        ]

        def reading(name: str) -> float:
            samples = (
                each for one in processes for metric in one.collect() for each in metric.samples
            )
            return sum(each.value for each in samples if each.name == name)

        alone = median(
            await keep_asking(url, tokens[0], question, lambda count: count == RUNS_ALONE)
        )
        cpu_before = reading("process_cpu_seconds_total")
        load = asyncio.gather(
            *(keep_asking(url, token, question, lambda count: count == rounds) for token in tokens)
        )
        memory = []
        while not load.done():
            await asyncio.wait([load], timeout=1)
            memory.append(await asyncio.to_thread(reading, "process_resident_memory_bytes") / 2**20)
        latencies = [seconds for caller in load.result() for seconds in caller]
        first = [caller[0] for caller in load.result()]
        cpu = (reading("process_cpu_seconds_total") - cpu_before) / len(latencies)
    services.close()

    print(f"    {len(latencies)} runs, all completed; {cpu * 1000:.1f} ms of its CPU each")
    for label, seconds in [
        ("alone", alone),
        ("median", median(latencies)),
        ("95th percentile", quantiles(latencies, n=20)[-1]),
        ("  of the first burst", quantiles(first, n=20)[-1]),
    ]:
        print(f"    {label:<22}{seconds * 1000:>6.0f} ms  {seconds / alone:.2f}×")
    quarters = [memory[max(len(memory) * part // 4 - 1, 0)] for part in (1, 2, 3, 4)]
    print(f"    MiB after each quarter: {'  '.join(f'{each:.0f}' for each in quarters)}")


async def keep_asking(
    url: str, token: str, question: str, is_over: Callable[[int], bool]
) -> list[float]:
    """The seconds of each call. `is_over` is told how many there have been."""
    target = urlsplit(url)
    headers, message = call_request({"input": question})
    body = json.dumps(message)
    headers |= {"host": target.netloc, "authorization": f"Bearer {token}"}
    lines = [f"POST {target.path} HTTP/1.1", *map(": ".join, headers.items())]
    request = "\r\n".join([*lines, f"content-length: {len(body)}", "", body]).encode()

    reader, writer = await asyncio.open_connection(target.hostname, target.port)
    latencies: list[float] = []
    while not is_over(len(latencies)):
        started = time.perf_counter()
        writer.write(request)
        _, reply = await read_message(reader)
        latencies.append(time.perf_counter() - started)
        assert reply["result"]["structuredContent"]["final_output"] == ANSWERS[question], reply
    writer.close()
    return latencies


async def be_the_services(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, model_seconds: float = MODEL_SECONDS
) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
        while True:
            body = json.dumps(await reply_to(*await read_message(reader), model_seconds))
            headers = f"content-type: application/json\r\ncontent-length: {len(body)}"
            writer.write(f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{body}".encode())
    writer.close()


async def reply_to(head: str, request: Any, model_seconds: float) -> dict[str, Any]:
    if order := re.match(r"GET /orders/(\S+)", head):
        return {"id": order[1], "status": STATUSES[order[1]]}
    await asyncio.sleep(model_seconds)
    message, reason = next_turn(request["messages"])
    if request["messages"][-1]["content"] == GREETING:
        message, reason = {"content": ANSWERS[GREETING]}, "stop"
    return {"choices": [{"message": message, "finish_reason": reason}], "usage": USAGE}


async def read_message(reader: asyncio.StreamReader) -> tuple[str, Any]:
    head = (await reader.readuntil(b"\r\n\r\n")).decode()
    if head.startswith("GET"):
        return head, None
    length = re.search(r"(?i)content-length: (\d+)", head)
    assert length, f"The answer was so late that it came as a stream: {head!r}"
    return head, json.loads(await reader.readexactly(int(length[1])))
