"""One caller sends costly inputs to a real gateway, while another's runs and /health are timed.

Each input is sent again and again for a spell. A quiet spell before it gives the usual times, and
the figures are ratios of like to like: median to median, and worst to worst. The costly caller and
its services are in a process of their own, so that they do not hold up the stopwatch.
"""

import asyncio
import json
import multiprocessing
import tempfile
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple
from urllib.parse import urlsplit

from support.gateway import Site

from twincast.snapshot import load_snapshot

from . import costly_inputs
from .gateway_load import be_the_services, keep_asking
from .instant_server import QUESTION, TOKEN
from .peers import WORKFLOW

MODEL_SECONDS = 0.02
SECONDS_A_ROUND = 0.5
PROBE_PAUSE_SECONDS = 0.01


class Samples(NamedTuple):
    runs: list[float]
    health: list[float]


def main(rounds: int) -> None:
    print(f"  The other caller's run has three model turns of {MODEL_SECONDS * 1000:g} ms")
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory(prefix="twincast-fairness-") as folder,
        ProcessPoolExecutor(1, spawn) as apart,
    ):
        asyncio.run(measure(Path(folder), apart, rounds * SECONDS_A_ROUND))


async def measure(folder: Path, apart: ProcessPoolExecutor, seconds: float) -> None:
    services = await asyncio.start_server(
        lambda reader, writer: be_the_services(reader, writer, MODEL_SECONDS), "127.0.0.1", 0
    )
    place = f"127.0.0.1:{services.sockets[0].getsockname()[1]}"
    env = {"LLM_URL": f"http://{place}/v1", "ORDERS_URL": f"http://{place}", "ORDERS_TOKEN": TOKEN}
    costly_env = apart.submit(costly_inputs.start_services).result()
    workflows = {"two-lookups": {"env": {**env, "TWINCAST_ALLOW_LOCAL": place}}}
    workflows |= {name: {"env": costly_env} for name in costly_inputs.WORKFLOWS}
    # The rate limit would otherwise stop both callers.
    site = Site(folder, {"workflows": workflows, "limits": {"requests_per_minute": 10**6}})
    site.deploy(load_snapshot(WORKFLOW))
    for name in costly_inputs.WORKFLOWS:
        site.deploy(load_snapshot(costly_inputs.FOLDER / f"{name}.yaml"))
    other = site.token("other", "two-lookups")
    costly = site.token("costly", *costly_inputs.WORKFLOWS)

    with site.serving() as gateway:
        url = gateway.url

        def time_while(spell: Awaitable[object]) -> Awaitable[Samples]:
            return sample(url, other, asyncio.ensure_future(spell))

        await time_while(asyncio.sleep(2))
        print(f"  {'':<26}{'Runs':<25}{'/health':<25}The costly caller got")
        print(f"  {'':<26}{'median   p95  worst      ' * 2}")
        for name in ("nothing", *costly_inputs.CASES):
            usual = await time_while(asyncio.sleep(seconds))
            spell = apart.submit(costly_inputs.keep_sending, name, url, costly, seconds)
            during = await time_while(asyncio.wrap_future(spell))
            print_row(name, usual, during, spell.result())
    services.close()


async def sample(url: str, token: str, spell: asyncio.Future[object]) -> Samples:
    runs = keep_asking(f"{url}/w/two-lookups/mcp", token, QUESTION, lambda _: spell.done())
    return Samples(*await asyncio.gather(runs, keep_probing(url, spell.done)))


async def keep_probing(url: str, is_over: Callable[[], bool]) -> list[float]:
    target = urlsplit(url)
    reader, writer = await asyncio.open_connection(target.hostname, target.port)
    latencies = []
    while not is_over():
        started = time.perf_counter()
        writer.write(f"GET /health HTTP/1.1\r\nhost: {target.netloc}\r\n\r\n".encode())
        reply = await reader.readuntil(b"}")
        latencies.append(time.perf_counter() - started)
        assert json.loads(reply.partition(b"\r\n\r\n")[2]) == {"status": "ok"}, reply
        await asyncio.sleep(PROBE_PAUSE_SECONDS)
    writer.close()
    return latencies


def print_row(name: str, usual: Samples, during: Samples, outcomes: str) -> None:
    ratios = milliseconds = ""
    for before, after in zip(usual, during, strict=True):
        pairs = list(zip(figures(before), figures(after), strict=True))
        ratios += "".join(f"{slow / quick:>5.1f}× " for quick, slow in pairs) + "    "
        milliseconds += "".join(f"{slow * 1000:>6.1f} " for _, slow in pairs) + "    "
    print(f"  {name:<26}{ratios}{outcomes}\n  {'  in ms':<25}{milliseconds}", flush=True)


def figures(latencies: list[float]) -> tuple[float, float, float]:
    # A gateway that stalls for a whole spell leaves a single sample.
    high = quantiles(latencies, n=20, method="inclusive")[-1] if latencies[1:] else latencies[0]
    return median(latencies), high, max(latencies)
