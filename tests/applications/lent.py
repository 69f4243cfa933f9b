"""The concierge's host functions. Some arguments make them misbehave."""

import asyncio
import time


async def find_guest(email, nights=1):
    await asyncio.sleep(0)
    if email == "nobody":
        raise LookupError("no such guest")
    return time.localtime if email == "odd" else [email, nights]


def book(room):
    if room == "slow":
        time.sleep(60)


def refund(amount):
    print("refunding")
    return f"paid {amount}"


def stamp(document):
    return {"name": "stamped.pdf", "media_type": "application/pdf", "data": document["data"] + b"!"}
