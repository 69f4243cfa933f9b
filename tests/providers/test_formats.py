"""Each engine's wire formats: real servers' streams read back, and stored dialogues put in."""

import asyncio
import functools
import json
import subprocess
from pathlib import Path

import pytest
from support.bundling import bundled
from support.packages import ENGINES, ROOT

from twincast_runtime.protocol.providers.event_stream import event_data
from twincast_runtime.protocol.providers.registry import decode_reply, encode_dialogue
from twincast_runtime.values.work import finish
from twincast_runtime.world.http.body import read_body
from twincast_runtime.world.http.charsets import decode

FORMATS = {"chat": "openai-compatible", "responses": "openai", "anthropic": "anthropic"}
RECORDED = sorted((ROOT / "shared-fixtures" / "streams").glob("*.sse"))
STREAMS = {
    path.stem: (FORMATS[path.stem.split("_")[1]], path.read_bytes().decode()) for path in RECORDED
}
# The recordings are ASCII with bare line feeds, so no split falls inside a character or a line end.
STREAMS["korean_with_crlf"] = (
    "anthropic",
    STREAMS["ollama_anthropic_tool_use"][1].replace("A1001", "주문🎉").replace("\n", "\r\n"),
)


def user(text):
    return {"role": "user", "text": text}


def assistant(text):
    return {"role": "assistant", "text": text, "calls": [], "opaque": None}


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


STORED = [user("Summary."), user("Hi."), assistant("Hello."), user("And?")]
PLAIN = [{"role": message["role"], "content": message["text"]} for message in STORED]
ENCODED = {
    "openai-compatible": PLAIN,
    "openai": [{"type": "message", **message} for message in PLAIN],
    "anthropic": [
        {"role": "user", "content": blocks("Summary.", "Hi.")},
        {"role": "assistant", "content": blocks("Hello.")},
        {"role": "user", "content": blocks("And?")},
    ],
}
DIALOGUES = {provider: (provider, "", STORED) for provider in ENCODED}
DIALOGUES["blank"] = ("anthropic", "", [user("Hi."), assistant(" "), user("And?")])


async def arriving(chunks):
    for chunk in chunks:
        yield chunk


async def readings_of(provider, bodies):
    """The different replies that these bodies give, in the order in which they first appear."""
    wholes = [await read_body(arriving(chunks), {}, 2**20, None) for chunks in bodies]
    texts = [await decode(whole, "utf-8") for whole in wholes]
    # Parsing is slow here, so of the texts that hold the same events only one is parsed.
    distinct = {tuple(event_data(text)): text for text in dict.fromkeys(texts)}
    replies = [
        finish(decode_reply(provider, "text/event-stream", text)) for text in distinct.values()
    ]
    return list({json.dumps(reply): reply for reply in replies}.values())


async def readings(provider, stream):
    splits = [[stream[:at], stream[at:]] for at in range(len(stream))]
    starts = [chunks[:1] for chunks in splits]
    return {
        "split": await readings_of(provider, splits),
        "cut": await readings_of(provider, starts),
    }


def in_python():
    streams = [asyncio.run(readings(name, text.encode())) for name, text in STREAMS.values()]
    return {"streams": streams, "dialogues": [encode_dialogue(*it) for it in DIALOGUES.values()]}


def in_node():
    program = bundled(Path(__file__).with_name("formats.ts"))
    request = {"streams": list(STREAMS.values()), "dialogues": list(DIALOGUES.values())}
    source = f"const REQUEST = {json.dumps(request)};{program}"
    return json.loads(subprocess.check_output(["node", "-"], input=source, encoding="utf-8"))


@functools.cache
def answers(engine):
    found = in_python() if engine == "python" else in_node()
    return dict(zip([*STREAMS, *DIALOGUES], [*found["streams"], *found["dialogues"]], strict=True))


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_reads_alike_on_both_engines_wherever_it_is_split(name):
    [reply] = answers("python")[name]["split"]
    assert answers("node")[name]["split"] == [reply]
    if name.endswith("final"):
        assert reply["calls"] == [] and "A1001" in reply["text"]
        return
    assert reply["input_tokens"] > 0 and reply["output_tokens"] > 0
    [call] = reply["calls"]
    order = "주문🎉" if name.startswith("korean") else "A1001"
    assert (call["name"], json.loads(call["arguments"])) == ("get_order", {"order_id": order})


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_cut_off_at_any_byte_never_gives_part_of_a_reply(name):
    [whole] = answers("python")[name]["split"]
    broken, *complete = answers("python")[name]["cut"]
    assert answers("node")[name]["cut"] == [broken, *complete]
    assert broken["fault"] == "broken_stream"
    for reply in complete:
        assert (reply["text"], reply["calls"]) == (whole["text"], whole["calls"])


@pytest.mark.parametrize(
    "name", ["chat_tool_call", "responses_function_call", "anthropic_tool_use"]
)
def test_cached_tokens_count_as_input_in_every_format(name):
    [reply] = answers("python")[f"llama_{name}"]["split"]
    assert reply["input_tokens"] == 206


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("provider", ENCODED)
def test_a_stored_conversation_without_a_system_prompt_is_a_valid_dialogue(provider, engine):
    assert answers(engine)[provider] == {"messages": ENCODED[provider]}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_blank_answer_is_left_out_where_the_provider_refuses_one(engine):
    assert answers(engine)["blank"]["messages"] == [
        {"role": "user", "content": blocks("Hi.", "And?")}
    ]
