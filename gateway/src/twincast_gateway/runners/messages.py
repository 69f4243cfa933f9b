"""What a gateway and its runner send each other, over the runner's standard input and output.

A message is `(kind, number, body)`. The number is that of a job, or for an answer that of its
question.

| To the runner | Body                             | From it | Body                            |
|---------------|----------------------------------|---------|---------------------------------|
| job           | A function and its arguments     | done    | What the function returned      |
| cancel        | The error to end with, or None   | failed  | Its `UsageError`, or None       |
| drop          | None                             | ask     | A number, a method, arguments   |
| answer        | What the method returned         | tell    | A method and its arguments      |

They are pickled. Both ends are this package, and nothing else can write to the pipes.

The messages of one turn of the event loop travel as one parcel, which wakes the other end once.
A parcel starts with its length, and so does each message in it.
"""

import asyncio
import pickle
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypeAlias

Kind: TypeAlias = Literal["job", "cancel", "drop", "answer", "done", "failed", "ask", "tell"]
Message: TypeAlias = tuple[Kind, int, Any]

LENGTH_BYTES = 8


class Outbox:
    """Gathers messages, and gives `write` their parcel in the next turn of the event loop."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._pieces: list[bytes] = []

    def send(self, message: Message) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        if not self._pieces:
            asyncio.get_running_loop().call_soon(self._flush)
        self._pieces += len(data).to_bytes(LENGTH_BYTES), data

    def _flush(self) -> None:
        pieces, self._pieces = self._pieces, []
        self._write(b"".join([sum(map(len, pieces)).to_bytes(LENGTH_BYTES), *pieces]))


def messages_in(parcel: bytes) -> Iterator[Message]:
    """Reads what follows a parcel's length."""
    rest = memoryview(parcel)
    while rest:
        end = LENGTH_BYTES + int.from_bytes(rest[:LENGTH_BYTES])
        yield pickle.loads(rest[LENGTH_BYTES:end])
        rest = rest[end:]
