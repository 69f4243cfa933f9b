"""Generated runs, whose streams are cut at random places, give both packages the same deltas."""

import base64
import html
import json
import os
import random
from itertools import pairwise
from urllib.parse import quote

import pytest

from .conftest import Told
from .hotel import KEY, Reply, events_of

RUNS = int(os.environ.get("STREAM_RUNS", "50"))
SPELLINGS = [
    KEY,
    quote(KEY, safe=""),
    quote(quote(KEY, safe=""), safe=""),
    KEY.replace("/", "\\/"),
    KEY.replace("+", " "),
    "".join(f"&#{ord(character)};" for character in KEY),
    "".join(f"\\u{ord(character):04x}" for character in KEY),
    html.escape("".join(f"%{ord(character):x}" for character in KEY)),
    base64.b64encode(KEY.encode()).decode(),
]
WORDS = [
    "Good",
    "day",
    "50%",
    "a&b",
    "C:\\new",
    "안녕하세요",
    "😀",
    '"',
    "\n",
    "sk-",
    KEY[:-1],
    "s",
    "%7",
]


def cut(dice, whole, most):
    places = sorted(dice.sample(range(1, len(whole)), min(dice.randint(0, most), len(whole) - 1)))
    return [whole[start:end] for start, end in pairwise([0, *places, len(whole)])]


def write_texts(dice, start):
    words = (dice.choice(SPELLINGS if dice.random() < 0.2 else WORDS) for _ in range(12))
    return cut(dice, start + "".join(word + dice.choice(["", " ", " "]) for word in words), 60)


def write_stream(dice, events):
    end, lines = dice.choice(["\n", "\r\n", "\r"]), []
    for event in events:
        style = {"ensure_ascii": dice.random() < 0.5, "indent": dice.choice([None, None, 1])}
        data = event if isinstance(event, str) else json.dumps(event, **style)
        lines += [": ping", ""] * (dice.random() < 0.1)
        lines += [*(f"data: {line}" for line in data.split("\n")), ""]
    return "".join(line + end for line in lines).encode()


def write_run(dice, api):
    """Up to three replies that are withdrawn, each for another reason, and then the answer."""
    streams = []
    for reason in dice.sample(["broken", "call", "rejected"], dice.randint(0, 3)):
        texts = write_texts(dice, "RUDE " if reason == "rejected" else "Well. ")
        calls = [("find_guest", {"email": "kim"})] * (reason == "call")
        events = events_of(api, texts, calls)
        streams.append(write_stream(dice, events[:-1] if reason == "broken" else events))
    return [*streams, write_stream(dice, events_of(api, write_texts(dice, "Yes. ")))]


@pytest.mark.parametrize("api", ["chat", "openai", "anthropic"])
def test_both_packages_give_the_same_deltas_and_they_add_up(applications, hotel, api):
    counts = {"deltas": 0, "resets": 0, "secrets": 0}
    for seed in range(RUNS):
        dice = random.Random(f"{api} {seed}")
        streams, runs = write_run(dice, api), []
        for application in applications.values():
            hotel.play(*(Reply(cut(dice, stream, 40)) for stream in streams))
            by = dice.choice(["stream", "astream", "on_event", "async on_event"])
            runs.append(application.run(by=by, options={"caller": api}))
        told = runs[0]
        assert told == runs[1], seed
        assert told.shown == told.result["final_output"], seed
        # No reset beyond those of the withdrawn replies had to put the text right.
        assert told.deltas.count(None) == len(streams) - 1, seed
        for end in [at for at, event in enumerate(told) if event["type"] == "text_reset"]:
            assert not any(spelling in Told(told[:end]).shown for spelling in SPELLINGS), seed
        assert not any(spelling in told.shown for spelling in SPELLINGS), seed
        counts["deltas"] += len(told.deltas)
        counts["resets"] += len(streams) - 1
        counts["secrets"] += told.shown.count("[secret]")
    assert counts["deltas"] > 10 * RUNS and min(counts.values()) > RUNS / 2, counts
