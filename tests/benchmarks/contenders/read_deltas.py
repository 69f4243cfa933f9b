"""Reads one streamed answer for each line of input, with the library that its argument names."""

import asyncio
import json
import os
import sys
import time


def with_astream():
    from streamed import astream

    async def read(question, note):
        async for event in astream(question):
            if event["type"] == "text_delta":
                note(event["text"])

    return read


def with_stream():
    from streamed import stream

    async def read(question, note):
        for event in stream(question):
            if event["type"] == "text_delta":
                note(event["text"])

    return read


def with_pydantic_ai():
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=os.environ["LLM_URL"], api_key=os.environ["LLM_KEY"])
    agent = Agent(OpenAIChatModel("instant", provider=provider), instructions="Answer at length.")

    async def read(question, note):
        async with agent.run_stream(question) as response:
            async for text in response.stream_text(delta=True, debounce_by=None):
                note(text)

    return read


async def measure(read, question):
    texts, first = [], []

    def note(text):
        if not texts:
            first.append(time.monotonic_ns())
        texts.append(text)

    cpu = time.process_time()
    await read(question, note)
    cpu_ms = (time.process_time() - cpu) * 1000
    return {"text": "".join(texts), "deltas": len(texts), "first_ns": first[0], "cpu_ms": cpu_ms}


read = globals()[f"with_{sys.argv[1]}"]()
with asyncio.Runner() as runner:
    for line in sys.stdin:
        print(json.dumps(runner.run(measure(read, line.strip()))), flush=True)
