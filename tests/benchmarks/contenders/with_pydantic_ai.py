"""The workflow in pydantic-ai-slim, which traces nothing unless asked."""

import asyncio
import os
import sys

import httpx2
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

orders = httpx2.AsyncClient(headers={"authorization": f"Bearer {os.environ['ORDERS_TOKEN']}"})
provider = OpenAIProvider(base_url=os.environ["LLM_URL"], api_key="unused")
agent = Agent(
    OpenAIChatModel("instant", provider=provider), instructions="Answer questions about orders."
)


@agent.tool_plain
async def get_order(id: str) -> str:
    """Look up one order."""
    return (await orders.get(f"{os.environ['ORDERS_URL']}/orders/{id}")).text


async def answer(question: str) -> str:
    return (await agent.run(question)).output


if __name__ == "__main__":
    print(asyncio.run(answer(sys.argv[1])))
