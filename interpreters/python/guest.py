"""The program inside the Python interpreter. docs/interpreters.md describes its requests.

This module is imported once, when the interpreter is built. Every call starts from that state.
"""

import gc
import json
import os
import sys

import calling
import examining
import library
import surroundings
import wit_world
import zones


class WitWorld(wit_world.WitWorld):
    def call(self, request):
        asked = json.loads(request)
        if asked["task"] == "call":
            surroundings.begin(asked["seed"])
            reply = calling.call(asked["source"], asked["arguments"], asked["most"])
            surroundings.finish()
        elif asked["task"] == "examine":
            reply = json.dumps(examining.examine(asked["source"]))
        else:
            reply = json.dumps(library.public_modules())
        # A lone surrogate can only be in a string, where this makes JSON's own escape of it.
        return reply.encode(errors="backslashreplace")


library.load()
zones.install()
surroundings.install(wit_world.print)
os.environ.clear()
for name in ("calling", "examining", "library", "surroundings", "zones"):
    del sys.modules[name]
# No collection looks at what is here already, and so none touches its pages.
gc.collect()
gc.freeze()
# The heap keeps this room, so that an ordinary call does not have to grow the memory.
bytes(2 * 1024 * 1024)
