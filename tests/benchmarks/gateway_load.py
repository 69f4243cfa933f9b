"""200 callers keep one gateway busy with a model that takes a second, against one caller alone.

All start at the same instant, and each asks again as soon as it is answered, `rounds` times. The
callers and the model are bare sockets in this process, so that the gateway is what is measured.
Its CPU time and memory come from its own metrics, which have them on Linux.
"""

import asyncio
import json
import re
import tempfile
import time
from contextlib import nullcontext, suppress
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit

from services.postgres import postgres
from support.gateway import Site, call_request

from twincast.snapshot import load_snapshot

CALLERS = 200
MODEL_SECONDS = 1
RUNS_ALONE = 5
WORKFLOW = Path(__file__).with_name("two_lookups")
ANSWER = "There is nothing to look up."


def main(rounds: int) -> None:
    print(f"  {CALLERS} callers, {rounds} runs each; the model takes {MODEL_SECONDS} s")
    for name, database in (("SQLite", nullcontext), ("PostgreSQL", postgres)):
        with tempfile.TemporaryDirectory(prefix="twincast-load-") as folder, database() as db:
            print(f"  {name}")
            asyncio.run(measure(Path(folder), db, rounds))


async def measure(folder: Path, db: str | None, rounds: int) -> None:
    model = await asyncio.start_server(be_the_model, "127.0.0.1", 0, backlog=CALLERS)
    address = f"http://127.0.0.1:{model.sockets[0].getsockname()[1]}"
    env = {"LLM_URL": f"{address}/v1", "ORDERS_URL": address, "ORDERS_TOKEN": "benchmark-token"}
    site = Site(folder, {"workflows": {"two-lookups": {"env": env}}}, db)
    site.deploy(load_snapshot(WORKFLOW))
    tokens = [site.token(f"caller-{number}", "two-lookups") for number in range(CALLERS)]

    with site.serving("--metrics", "127.0.0.1:0") as gateway:
        url = f"{gateway.url}/w/two-lookups/mcp"
        metrics = f"http://127.0.0.1:{gateway.log('serving_metrics')[0]['port']}"

        def reading(name: str) -> float:
            return float(re.search(rf"(?m)^{name} (.+)$", gateway.http.get(metrics).text)[1])

        alone = median(await keep_asking(url, tokens[0], RUNS_ALONE))
        cpu_before = reading("process_cpu_seconds_total")
        load = asyncio.gather(*(keep_asking(url, token, rounds) for token in tokens))
        memory = []
        while not load.done():
            await asyncio.wait([load], timeout=1)
            memory.append(await asyncio.to_thread(reading, "process_resident_memory_bytes") / 2**20)
        latencies = [seconds for caller in load.result() for seconds in caller]
        first = [caller[0] for caller in load.result()]
        cpu = (reading("process_cpu_seconds_total") - cpu_before) / len(latencies)
    model.close()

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


async def keep_asking(url: str, token: str, count: int) -> list[float]:
    """The seconds of each call. Any that does not complete ends the benchmark."""
    target = urlsplit(url)
    headers, message = call_request({"input": "Hello"})
    body = json.dumps(message)
    headers |= {"host": target.netloc, "authorization": f"Bearer {token}"}
    lines = [f"POST {target.path} HTTP/1.1", *map(": ".join, headers.items())]
    request = "\r\n".join([*lines, f"content-length: {len(body)}", "", body]).encode()

    reader, writer = await asyncio.open_connection(target.hostname, target.port)
    latencies = []
    for _ in range(count):
        started = time.perf_counter()
        writer.write(request)
        reply = json.loads(await read_body(reader))
        latencies.append(time.perf_counter() - started)
        assert reply["result"]["structuredContent"]["final_output"] == ANSWER, reply
    writer.close()
    return latencies


async def be_the_model(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    body = json.dumps({"choices": [{"message": {"content": ANSWER}}], "usage": usage})
    head = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
    with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
        while True:
            await read_body(reader)
            await asyncio.sleep(MODEL_SECONDS)
            writer.write(f"{head}\r\n\r\n{body}".encode())
    writer.close()


async def read_body(reader: asyncio.StreamReader) -> bytes:
    head = await reader.readuntil(b"\r\n\r\n")
    length = re.search(rb"(?i)content-length: (\d+)", head)
    assert length, f"The answer was so late that it came as a stream: {head!r}"
    return await reader.readexactly(int(length[1]))
