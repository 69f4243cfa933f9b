"""The installed wheel's API, for repeat.py."""

from coded import arun


async def answer(question: str) -> str:
    return (await arun(question)).final_output
