"""The workflow in openai-agents, with tracing off."""

import asyncio
import os
import sys

import httpx2
from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

set_tracing_disabled(True)
orders = httpx2.AsyncClient(headers={"authorization": f"Bearer {os.environ['ORDERS_TOKEN']}"})


@function_tool
async def get_order(id: str) -> str:
    """Look up one order."""
    return (await orders.get(f"{os.environ['ORDERS_URL']}/orders/{id}")).text


client = AsyncOpenAI(base_url=os.environ["LLM_URL"], api_key="unused")
agent = Agent(
    name="orders",
    instructions="Answer questions about orders.",
    model=OpenAIChatCompletionsModel("instant", client),
    tools=[get_order],
)


async def answer(question: str) -> str:
    return (await Runner.run(agent, question)).final_output


if __name__ == "__main__":
    print(asyncio.run(answer(sys.argv[1])))
