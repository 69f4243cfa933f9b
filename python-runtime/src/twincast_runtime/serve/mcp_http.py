import asyncio


async def serve_http(pipeline: object, address: str, stop: asyncio.Event) -> int:
    raise NotImplementedError
