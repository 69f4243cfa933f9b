"""Both engines read each shape of reply alike, from a real socket and wherever it is cut."""

import gzip
import json
import random
from pathlib import Path

import pytest
from support.exchanges import (
    LIMIT,
    endless,
    fault,
    hang_up_after,
    model,
    ok,
    reset_after,
    response,
    stall_after,
    tool,
)
from world.reply_shapes import (
    DAMAGED,
    DAMAGED_STREAMS,
    EVENTS,
    OK,
    SHAPES,
    TOO_LARGE,
    UNFINISHED_STREAMS,
    chunk,
)

STREAMS = Path(__file__).parents[2] / "shared-fixtures" / "streams"
ENDINGS = {"stay": stall_after, "close": hang_up_after, "reset": reset_after}


@pytest.mark.parametrize("name", SHAPES)
def test_a_reply_is_read_by_the_rule(run, name):
    reply, expected, then, method = SHAPES[name]
    assert run(tool(method), ENDINGS[then](reply)) == expected


def test_an_endless_body_is_ended(run):
    assert run(tool(), endless(OK + b"\r\n", b"a" * 4096)) == TOO_LARGE


@pytest.mark.parametrize("then", ENDINGS)
@pytest.mark.parametrize("name", UNFINISHED_STREAMS)
def test_a_stream_is_complete_with_its_last_event(run, name, then):
    assert run(model(), ENDINGS[then](UNFINISHED_STREAMS[name]))["text"] == "한"


@pytest.mark.parametrize("name", DAMAGED_STREAMS)
def test_damage_before_the_last_event_fails_a_stream(run, name):
    assert run(model(), stall_after(DAMAGED_STREAMS[name])) == DAMAGED


@pytest.mark.parametrize("status", [301, 303, 307])
def test_a_stream_behind_a_redirect_is_complete_with_its_last_event(run, status):
    left_open = stall_after(next(iter(UNFINISHED_STREAMS.values())))
    assert run(model(), response(status=status, location="/reply"), left_open)["text"] == "한"


@pytest.mark.parametrize(
    ("provider", "name"),
    [
        ("openai-compatible", "ollama_chat_final"),
        ("anthropic", "llama_anthropic_tool_use"),
        ("openai", "llama_responses_function_call"),
    ],
)
def test_each_provider_s_stream_may_be_left_open(run, provider, name):
    effect, events = model(), (STREAMS / f"{name}.sse").read_bytes()
    effect["model"]["provider"] = provider
    whole = run(effect, response(events, content_type="text/event-stream"))
    assert whole["text"] or whole["calls"]
    assert run(effect, stall_after(EVENTS + b"\r\n" + chunk(events))) == whole
    cut = hang_up_after(EVENTS + b"\r\n" + chunk(events.rstrip()[:-1]))
    assert run(effect, cut) == fault("connection_lost")


def test_an_error_ends_a_stream_and_words_like_an_ending_do_not(run):
    error = chunk(b'data: {"error": {"message": "Busy"}}\n\n')
    assert run(model(), stall_after(EVENTS + b"\r\n" + error)) == fault(
        "provider_error", message="Busy"
    )
    events = [
        {"choices": [{"delta": {"content": "[DONE]"}, "finish_reason": "stop"}], "error": None},
        {"choices": [], "usage": {"completion_tokens": 7}},
    ]
    text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
    reply = run(model(), response(text.encode(), content_type="text/event-stream"))
    assert (reply["text"], reply["output_tokens"]) == ("[DONE]", 7)


@pytest.mark.parametrize(
    ("effect", "kind", "body", "cause", "most"),
    [
        (tool(), "a/b", b"[" + b"{}," * 5_000_000, "brackets", 1_000_000),
        (tool(), "a/b", b"[" + b"0," * 3_000_001, "commas", 3_000_000),
        (
            model(),
            "text/event-stream",
            b'data: ["error"' + b",[]" * 10**6 + b"]\n",
            "brackets",
            10**6,
        ),
        (model(), "text/event-stream", b"\n" * 500_001, "lines", 500_000),
    ],
    ids=["brackets", "commas", "one event", "lines"],
)
def test_a_small_reply_that_would_be_huge_once_parsed_is_refused(
    run, effect, kind, body, cause, most
):
    reply = response(gzip.compress(body, 1), content_encoding="gzip", content_type=kind)
    assert run(effect, reply, limit=2**24) == fault(
        "too_large", cause=cause, most=most, bytes=2**24
    )


def test_brackets_up_to_the_limit_and_the_commas_of_a_table_are_read(run):
    for text in ("[]" * 1_000_000, "," * 3_000_001 + "[]"):
        assert run(tool(), response(text.encode()), limit=2**24) == ok(text)


def damaged(chance, reply):
    reply = bytearray(reply)
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(reply) + 1)
        added = chance.choice([b"", b"\r", b"\n", b"\r\n", b" ", b"0", b":", b",", b"\xe2", b"\0"])
        reply[at : at + chance.randrange(3)] = added
    return bytes(reply)


def cut(chance, reply, most):
    pieces, at = [], 0
    while at < len(reply):
        size = chance.randint(1, most)
        pieces.append(reply[at : at + size].hex())
        at += size
    return pieces


@pytest.mark.parametrize("limit", [LIMIT, 3])
def test_no_cut_changes_what_is_read_of_a_sound_or_damaged_reply(python_world, node_world, limit):
    chance = random.Random(limit)
    sound = [shape.reply for shape in SHAPES.values() if len(shape.reply) < 500]
    sound += [*UNFINISHED_STREAMS.values()] * 5
    replies = sound + [damaged(chance, chance.choice(sound)) for _ in range(1000)]
    expected = python_world("read", [[reply.hex()] for reply in replies], limit)
    for most in (1, 7, 500):
        pieces = [cut(chance, reply, most) for reply in replies]
        for world in (python_world, node_world):
            read = world("read", pieces, limit)
            assert list(zip(replies, read, strict=True)) == list(
                zip(replies, expected, strict=True)
            )
