"""The concierge's host functions. Some arguments make them misbehave."""

import asyncio
import time
from dataclasses import dataclass
from datetime import date


@dataclass
class Guest:
    name: str
    since: date


async def find_guest(email, nights=1):
    await asyncio.sleep(0)
    if email == "nobody":
        raise LookupError("no such guest")
    if email == "gone":
        raise asyncio.CancelledError("gave up")
    if email == "row":
        return Guest("Kim", date(2026, 1, 31))
    if email == "sheet":
        return {"all": [{"name": "guests.csv", "data": "kim,7".encode("utf-16")}]}
    return time.localtime if email == "odd" else [email, nights]


def book(room):
    if room == "slow":
        time.sleep(60)


def refund(amount):
    print("refunding")
    return f"paid {amount}"


def stamp(document):
    return {"name": "stamped.pdf", "media_type": "application/pdf", "data": document["data"] + b"!"}
