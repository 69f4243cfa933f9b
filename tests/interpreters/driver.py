"""Performs the code effects of each line side by side, with the Python engine.

`driver.mjs` is its twin. Each answer is a reply with the seconds that it took. Effects with the
same `run` are of one run.
"""

import asyncio
import json
import os
import sys

from twincast_runtime.protocol.effects import CodeEffect, Deadline
from twincast_runtime.values.json import canonical
from twincast_runtime.world.connections import Connections
from twincast_runtime.world.live import LiveWorld


async def perform(run):
    connections = Connections(os.environ | run["environ"], interpreters=run["interpreters"])
    cancel = asyncio.Event()
    if run["cancel_after"]:
        asyncio.get_running_loop().call_later(run["cancel_after"], cancel.set)
    secrets = connections.secrets(run["secrets"])
    worlds = {
        effect.get("run"): LiveWorld(connections, {}, secrets, run["id"], run["limit"], cancel)
        for effect in run["effects"]
    }
    deadline = run["deadline"] and Deadline(run["deadline"], run["deadline"], 0)

    async def timed(effect):
        world = worlds[effect.pop("run", None)]
        reply = await world.perform(CodeEffect(deadline=deadline, **effect))
        return [reply, world.elapsed()]

    with connections.debugging("run", secrets):
        return await asyncio.gather(*map(timed, run["effects"]))


for line in sys.stdin.buffer:
    sys.stdout.buffer.write(canonical(asyncio.run(perform(json.loads(line)))).encode() + b"\n")
    sys.stdout.flush()
