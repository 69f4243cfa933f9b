"""The installed wheel's API, for repeat.py."""

import os

from two_lookups import arun

SESSION = os.environ.get("BENCHMARK_SESSION")


async def answer(question: str) -> str:
    return (await arun(question, session=SESSION)).final_output
