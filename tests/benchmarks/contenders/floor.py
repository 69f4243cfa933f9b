"""The least that Python can do to make the workflow's requests: async httpx, and no checks."""

import asyncio
import json
import os
import sys

import httpx

GET_ORDER = {
    "name": "get_order",
    "description": "Look up one order.",
    "parameters": {
        "type": "object",
        "properties": {"id": {"type": "string"}},
        "required": ["id"],
        "additionalProperties": False,
    },
}

client = httpx.AsyncClient()


async def answer(question: str) -> str:
    tools = [{"type": "function", "function": GET_ORDER}]
    headers = {"authorization": f"Bearer {os.environ['ORDERS_TOKEN']}"}
    messages = [
        {"role": "system", "content": "Answer questions about orders."},
        {"role": "user", "content": question},
    ]
    while True:
        body = {"model": "instant", "messages": messages, "tools": tools}
        reply = await client.post(f"{os.environ['LLM_URL']}/chat/completions", json=body)
        message = reply.json()["choices"][0]["message"]
        if "tool_calls" not in message:
            return str(message["content"])
        messages.append(message)
        for call in message["tool_calls"]:
            order = json.loads(call["function"]["arguments"])["id"]
            url = f"{os.environ['ORDERS_URL']}/orders/{order}"
            found = await client.get(url, headers=headers)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": found.text})


if __name__ == "__main__":
    print(asyncio.run(answer(sys.argv[1])))
