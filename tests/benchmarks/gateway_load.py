"""200 callers keep one gateway busy with a model that takes a second, against one caller alone.

All start at the same instant, and each asks again as soon as it is answered, `rounds` times. The
callers, the model and the orders API are bare sockets in this process, so that the gateway is what
is measured. Its CPU time and memory, with those of its runners, are read from Linux's /proc.

The engine's own CPU time is that of one process which makes the same runs, as many at once, with
no gateway. Round trips to PostgreSQL are counted afterwards, since the counting takes time too.
"""

import asyncio
import json
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from prometheus_client import ProcessCollector
from services.postgres import postgres
from support.gateway import Process, Site, call_request

from twincast.snapshot import load_snapshot
from twincast_gateway.store import tokens
from twincast_runtime.host import Pipeline, Snapshot

from .instant_server import ANSWER, QUESTION, STATUSES, TOKEN, USAGE, next_turn
from .peers import WORKFLOW

CALLERS = 200
MODEL_SECONDS = 1
RUNS_ALONE = 5
GREETING = "Hello"
ANSWERS = {QUESTION: ANSWER, GREETING: "There is nothing to look up."}
CASES = {"three model turns and two tool calls": QUESTION, "one model turn": GREETING}
# PostgreSQL ends each answer with this: https://www.postgresql.org/docs/current/protocol-flow.html
READY_FOR_QUERY = b"Z\0\0\0\5"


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
    names = [f"caller-{number}" for number in range(CALLERS)]
    secrets = site.query(lambda db: [tokens.create(db, each, ["two-lookups"])[1] for each in names])

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        engine = await asyncio.wrap_future(apart.submit(engine_cpu, env, question, CALLERS, rounds))
    with site.serving() as gateway:
        await measure_load(gateway, secrets, question, rounds, engine)
    if db is not None:
        await count_round_trips(site, secrets, question, min(rounds, 2))
    services.close()


def engine_cpu(env: dict[str, str], question: str, callers: int, rounds: int) -> float:
    """The seconds of CPU time for one run."""
    frozen = load_snapshot(WORKFLOW)
    pipeline = Pipeline(Snapshot(frozen.spec, frozen.digest), environ=env)

    async def keep_running(count: int) -> None:
        for _ in range(count):
            assert (await pipeline.arun(question)).final_output == ANSWERS[question]

    async def timed() -> float:
        await keep_running(1)
        before = time.process_time()
        await asyncio.gather(*(keep_running(rounds) for _ in range(callers)))
        seconds = time.process_time() - before
        await pipeline.aclose()
        return seconds / callers / rounds

    return asyncio.run(timed())


async def measure_load(
    gateway: Process, secrets: list[str], question: str, rounds: int, engine: float
) -> None:
    processes = [
        ProcessCollector(pid=lambda pid=pid: pid, registry=None)
        for pid in (gateway.child.pid, *gateway.runners())
    ]

    def reading(name: str) -> list[float]:
        samples = (each for one in processes for metric in one.collect() for each in metric.samples)
        return [each.value for each in samples if each.name == name]

    (lone,) = await all_ask(gateway, secrets[:1], question, RUNS_ALONE)
    alone, cpu_before = median(lone), reading("process_cpu_seconds_total")
    load, memory = asyncio.create_task(all_ask(gateway, secrets, question, rounds)), []
    while not load.done():
        await asyncio.wait([load], timeout=1)
        memory.append(
            sum(await asyncio.to_thread(reading, "process_resident_memory_bytes")) / 2**20
        )
    latencies = [seconds for caller in load.result() for seconds in caller]
    first = [caller[0] for caller in load.result()]
    cpu_after = reading("process_cpu_seconds_total")
    cpu = [(end - start) / len(latencies) for start, end in zip(cpu_before, cpu_after, strict=True)]

    print(f"    {len(latencies)} runs, all completed")
    for label, seconds, unit in [
        ("one run alone", alone, alone),
        ("median", median(latencies), alone),
        ("95th percentile", quantiles(latencies, n=20)[-1], alone),
        ("  of the first burst", quantiles(first, n=20)[-1], alone),
        ("engine's CPU a run", engine, engine),
        ("gateway's CPU a run", sum(cpu), engine),
        ("  in the web process", cpu[0], engine),
        ("  in the runners", sum(cpu[1:]), engine),
    ]:
        print(f"    {label:<22}{seconds * 1000:>8.1f} ms  {seconds / unit:.2f}×")
    quarters = [memory[max(len(memory) * part // 4 - 1, 0)] for part in (1, 2, 3, 4)]
    print(f"    MiB after each quarter: {'  '.join(f'{each:.0f}' for each in quarters)}")


async def count_round_trips(site: Site, secrets: list[str], question: str, rounds: int) -> None:
    """Puts a relay before PostgreSQL. What the gateway asks at intervals is counted too."""
    database, count = urlsplit(site.db), 0

    async def pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal count
        with suppress(ConnectionError, asyncio.CancelledError):
            while data := await reader.read(2**20):
                count += data.count(READY_FOR_QUERY)
                writer.write(data)
        writer.close()

    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, questions = await asyncio.open_connection(database.hostname, database.port)
        await asyncio.gather(pass_on(reader, questions), pass_on(answers, writer))

    relay = await asyncio.start_server(connect, "127.0.0.1", 0)
    site.db = site.db.replace(f":{database.port}/", f":{relay.sockets[0].getsockname()[1]}/")
    # Starting and stopping block, and both need the relay to answer meanwhile.
    serving = ExitStack()
    gateway = await asyncio.to_thread(serving.enter_context, site.serving())
    try:
        await all_ask(gateway, secrets[:1], question, 1)
        for label, callers in (("alone", secrets[:1]), ("under load", secrets)):
            count = 0
            await all_ask(gateway, callers, question, rounds)
            print(f"    round trips a run, {label}: {count / len(callers) / rounds:.1f}")
    finally:
        await asyncio.to_thread(serving.close)
        relay.close()


async def all_ask(
    gateway: Process, secrets: list[str], question: str, rounds: int
) -> list[list[float]]:
    url = f"{gateway.url}/w/two-lookups/mcp"
    return await asyncio.gather(
        *(keep_asking(url, each, question, lambda count: count == rounds) for each in secrets)
    )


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
