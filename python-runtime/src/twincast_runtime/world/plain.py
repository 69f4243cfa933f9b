"""Makes plain data of what a host function returns, as the language's own libraries would."""

from __future__ import annotations

import dataclasses
import datetime
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from ..values.json import MAX_DEPTH, JsonError


def plain(value: Any, depth: int = 0) -> Any:
    """What is not known stays as it is, such as a file's bytes."""
    if depth > MAX_DEPTH:
        raise JsonError(f"the value is nested more than {MAX_DEPTH} levels deep")
    value = _described_by_itself(value)
    if isinstance(value, Mapping):
        return {key: plain(member, depth + 1) for key, member in value.items()}
    return [plain(item, depth + 1) for item in value] if isinstance(value, list | tuple) else value


def _described_by_itself(value: Any) -> Any:
    if value is None or type(value) in (str, int, float, bool, dict, list):
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Decimal | PurePath | UUID):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    # A pydantic model, a named tuple or a row of SQLAlchemy, and a row of sqlite3 or asyncpg.
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if hasattr(value, "_asdict"):
        return value._asdict()
    return dict(value) if hasattr(value, "keys") else value
