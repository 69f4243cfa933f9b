import asyncio


async def doctor(pipeline: object, invocation: object, stop: asyncio.Event) -> int:
    raise NotImplementedError
