"""The turns of conversations. Each belongs to one workflow, one caller and one session."""

import time

from sqlalchemy import Connection, delete, insert, select

from twincast_runtime.host.storage import Conversation, Turn
from twincast_runtime.values.json import digest

from .database import BULKY_BYTES, expect_bulk
from .tables import turns


def name_of(conversation: Conversation) -> str:
    """What the tables call the conversation of a workflow, a caller and a session."""
    return digest(list(conversation))


def recall(connection: Connection, conversation: Conversation, count: int) -> list[Turn]:
    # The size of the turns is not known before they are read.
    expect_bulk(connection, True)
    query = select(turns.c.turn).where(turns.c.conversation == name_of(conversation))
    return list(connection.scalars(query.order_by(turns.c.id.desc()).limit(count)))[::-1]


def remember(connection: Connection, conversation: Conversation, run_id: str, turn: Turn) -> None:
    # Measuring a state would take as long as storing it.
    is_long = len(turn["input"]) + len(turn["output"]) > BULKY_BYTES
    expect_bulk(connection, is_long or "state" in turn)
    connection.execute(delete(turns).where(turns.c.run_id == run_id))
    key = name_of(conversation)
    row = {"conversation": key, "run_id": run_id, "stored_at": time.time(), "turn": turn}
    connection.execute(insert(turns), row)


def forget(connection: Connection, name: str) -> None:
    connection.execute(delete(turns).where(turns.c.conversation == name))


def forget_before(connection: Connection, moment: float) -> None:
    connection.execute(delete(turns).where(turns.c.stored_at < moment))
