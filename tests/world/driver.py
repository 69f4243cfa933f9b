"""Answers one `[operation, *arguments]` a line with the Python engine. `driver.mjs` is its twin."""

import asyncio
import json
import sys
from functools import partial

from twincast_runtime.errors import UsageError
from twincast_runtime.protocol.effects import ClockEffect, Deadline, HttpEffect, ModelEffect
from twincast_runtime.protocol.providers.registry import is_last_event
from twincast_runtime.protocol.wording import Wording
from twincast_runtime.values import url
from twincast_runtime.world import clock, variables
from twincast_runtime.world.connections import Connections
from twincast_runtime.world.failure import Failure
from twincast_runtime.world.http import address, charsets
from twincast_runtime.world.http.body import read_body
from twincast_runtime.world.http.connection import Connection
from twincast_runtime.world.live import LiveWorld
from twincast_runtime.world.pacing import in_turns
from twincast_runtime.world.secrets import Secrets

EFFECTS = {"clock": ClockEffect, "model": ModelEffect, "http": HttpEffect}


def resolver(names):
    async def resolve(name):
        return names.get(name, [])

    return resolve


def show(parsed):
    return parsed and f"{parsed.origin.scheme}://{url.host_header(parsed.origin)}{parsed.target}"


def route(environ, text, reach="guarded", hosts=(), revision=2):
    delivery = {"source": "get_order", "reach": reach, "hosts": hosts}
    return Connections(environ, None, revision).http.routes.route(
        url.parse_url(text).origin, delivery
    )


def describe_route(environ, text):
    origin, proxy, _ = route(environ, text)
    return {
        "to": show(url.Url(origin, "")),
        "proxy": proxy and show(url.Url(proxy.origin, "")),
        "authorization": proxy and proxy.authorization,
    }


async def permit(text, options):
    chosen = {name: options[name] for name in ("reach", "hosts", "revision") if name in options}
    origin, proxy, rule = route(options.get("environ", {}), text, **chosen)
    if proxy is None:
        return await address.permitted_addresses(origin, rule, resolver(options.get("names", {})))
    address.check_host(origin, rule)
    return "proxied"


def build_effect(fields):
    deadline = fields["deadline"] and Deadline(**fields["deadline"])
    return EFFECTS[fields["kind"]](**{**fields, "deadline": deadline})


async def perform(run):
    names = run["names"]
    connections = Connections(run["environ"], None if names is None else resolver(names))
    cancel = asyncio.Event()
    if run["cancel_after"] == 0:
        cancel.set()
    elif run["cancel_after"]:
        asyncio.get_running_loop().call_later(run["cancel_after"], cancel.set)
    replies = []
    for wave in run["waves"]:
        # Each wave is a run of its own, and shares only the connections.
        secrets = Secrets(run["secrets"])
        world = LiveWorld(connections, run["values"], secrets, "run-1", run["limit"], cancel)
        replies += await asyncio.gather(*(world.perform(build_effect(each)) for each in wave))
    await connections.close()
    return replies


class Recorded:
    """A stream that gives these pieces, and then ends."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def send(self, data):
        pass

    async def read(self):
        return bytes.fromhex(next(self.pieces, ""))


async def read_reply(pieces, limit):
    connection = Connection(Recorded(pieces))
    try:
        head = await connection.ask("GET", "/", [], b"")
        is_last = partial(is_last_event, "openai-compatible")
        body = await read_body(connection.body(), head.headers, limit, is_last)
    except Failure as failure:
        return failure.fault
    return [*head, body.hex(), connection.reader.is_persistent()]


async def read_replies(replies, limit):
    return [await read_reply(pieces, limit) for pieces in replies]


async def decode_each(bodies, label):
    """The text of each body, or None."""
    texts = []
    for digits in bodies:
        try:
            texts.append(await charsets.decode(bytes.fromhex(digits), label))
        except Failure:
            texts.append(None)
    return texts


OPERATIONS = {
    "url": lambda text: show(url.parse_url(text)),
    "follow": lambda base, location: show(url.follow(url.parse_url(base), location)),
    "route": describe_route,
    "permit": permit,
    "variables": variables.resolve_variables,
    "fill": variables.fill,
    "scrub": lambda secrets, value: in_turns(Secrets(secrets).scrubbing_json(value)),
    "decode": lambda digits, kind: charsets.decode(bytes.fromhex(digits), charsets.charset(kind)),
    "decode_each": decode_each,
    "read": read_replies,
    "now": lambda environ: Connections(environ).now(),
    "say": lambda spec, faults: [Wording(spec).fault(each) for each in faults],
    "wait": clock.requested_wait,
    "perform": perform,
}


def answer(operation, *arguments):
    try:
        result = OPERATIONS[operation](*arguments)
        return asyncio.run(result) if asyncio.iscoroutine(result) else result
    except Failure as failure:
        return {"fault": failure.fault["fault"]}
    except UsageError as error:
        return {"usage": str(error)}


for line in sys.stdin:
    print(json.dumps(answer(*json.loads(line))), flush=True)
