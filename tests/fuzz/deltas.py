"""Cuts a model's stream into deltas, and holds those of a run to their promises."""

import json
from itertools import pairwise
from urllib.parse import quote

from twincast.verify.mock.providers.turn import StreamEvent

from .dice import SECRET

SPELLINGS = (SECRET, quote(SECRET, safe=""), json.dumps(SECRET)[1:-1])


def cut_finer(dice, events):
    """The same stream, with each piece of its text cut at random places."""
    return [StreamEvent(data, name) for whole, name in events for data in _pieces(dice, whole)]


def _pieces(dice, data):
    match data:
        case {"choices": [{"delta": {"content": str(text)}} as choice]}:
            choices = [choice | {"delta": {"content": part}} for part in cut(dice, text)]
            return [data | {"choices": [each]} for each in choices]
        case {"delta": {"text": str(text)} as delta}:
            return [data | {"delta": delta | {"text": part}} for part in cut(dice, text)]
        case {"type": "response.output_text.delta", "delta": text}:
            return [data | {"delta": part} for part in cut(dice, text)]
    return [data]


def cut(dice, whole):
    places = sorted(dice.randint(0, len(whole)) for _ in range(dice.randrange(4)))
    return [whole[start:end] for start, end in pairwise((0, *places, len(whole)))]


def broken_promises(spec, seen):
    """A sentence for each. In `seen["deltas"]`, None is a reset."""
    attempts = [""]
    for delta in seen["deltas"]:
        if delta is None:
            attempts.append("")
        else:
            attempts[-1] += delta
    if seen["deltas"] and any(map(_reads_output, spec["guards"])):
        yield "there are deltas under a guard on the output"
    if any(spelling in text for text in attempts for spelling in SPELLINGS):
        yield f"the deltas show a secret: {attempts!a}"
    answers = [event["text"] for event in seen["events"] if event["type"] == "text"]
    answer = answers[-1] if answers and "streams" in spec else ""
    if attempts[-1] != answer:
        yield f"the deltas add up to {attempts[-1]!a}, and not to {answer!a}"


def _reads_output(guard):
    return guard["kind"] in ("deny", "redact") and "output" in guard["check"]
