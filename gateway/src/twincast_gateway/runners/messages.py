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
"""

import pickle
from typing import Any, Literal, TypeAlias

Kind: TypeAlias = Literal["job", "cancel", "drop", "answer", "done", "failed", "ask", "tell"]
Message: TypeAlias = tuple[Kind, int, Any]

LENGTH_BYTES = 8


def encode(message: Message) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(LENGTH_BYTES) + data


def decode(data: bytes) -> Message:
    """Reads what follows the length."""
    message: Message = pickle.loads(data)
    return message
