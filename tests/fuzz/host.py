"""The application's side of a run: its functions, its listener, and values that JSON lacks.

Both fuzzers use it, and `host.mjs` mirrors it. It runs beside installed wheels too, and so
imports nothing of the project.
"""

import logging

# The engine warns of each function that raises, which these do on purpose.
logging.getLogger("twincast").addHandler(logging.NullHandler())


class Error(Exception):
    """Named as in Node, since an exception without a message is reported by its name."""


def marked(value):
    """Bytes and big integers cross a pipe as an object with one key."""
    if isinstance(value, dict):
        return {key: marked(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(marked, value))
    if isinstance(value, bytes):
        return {"$bytes": value.decode("latin-1")}
    return {"$integer": str(value)} if isinstance(value, int) and abs(value) >= 2**53 else value


def unmarking(members):
    """The `object_hook` that undoes `marked`."""
    if "$bytes" in members:
        return members["$bytes"].encode("latin-1")
    return int(members["$integer"]) if "$integer" in members else members


def listener(seen):
    """Keeps the deltas apart, since work side by side may order them among the other events."""

    def on_event(event):
        if event["type"] in ("text_delta", "text_reset"):
            seen["deltas"].append(event.get("text"))
        else:
            seen["events"].append(event)

    return on_event


def functions(answers, note):
    """`note` is told of each call. The answer follows from its `id`, and so not from timing."""

    def call(name, arguments):
        note(name, marked(arguments))
        answer = answers[name][len(arguments["id"].encode()) % len(answers[name])]
        if "raises" in answer:
            raise Error(answer["raises"])
        if "echoes" in answer:
            return arguments
        return answer.get("returns", float("nan"))

    async def consult(**arguments):
        return call("consult", arguments)

    return {
        "consult": consult,
        "book": lambda **arguments: call("book", arguments),
        "convert": lambda **arguments: call("convert", arguments),
    }
