"""Times as text: the clock that `TWINCAST_NOW` fixes, and the waits that services ask for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from ..errors import UsageError
from .variables import read_variable

_RFC_3339 = re.compile(
    r"([1-8]\d{3}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.\d+)?"
    r"(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)",
    re.ASCII,
)
_HTTP_DATE = re.compile(r"\w{3}, (\d\d) (\w{3}) (\d{4}) (\d\d:\d\d:\d\d) GMT", re.ASCII)
_DECIMAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def read_fixed_time(environ: Mapping[str, str]) -> float | None:
    value = read_variable(environ, "TWINCAST_NOW")
    if value is None:
        return None
    seconds = _parse_time(value.upper())
    if seconds is None:
        raise UsageError(
            "TWINCAST_NOW is not a time with its zone. "
            "Write it like 2026-01-31T09:00:00Z or 2026-01-31T18:00:00+09:00."
        )
    return seconds


def format_time(seconds: float) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def requested_wait(headers: Mapping[str, str], now: float) -> float | None:
    """The seconds that `retry-after-ms` or `retry-after` asks for."""
    milliseconds = headers.get("retry-after-ms", "")
    if _DECIMAL.fullmatch(milliseconds):
        return float(milliseconds) / 1000
    value = headers.get("retry-after", "")
    if _DECIMAL.fullmatch(value):
        return float(value)
    date = _HTTP_DATE.fullmatch(value)
    if date is None or date[2] not in _MONTHS:
        return None
    then = _parse_time(f"{date[3]}-{_MONTHS.index(date[2]) + 1:02}-{date[1]}T{date[4]}Z")
    return None if then is None else max(0, then - now)


def _parse_time(text: str) -> float | None:
    match = _RFC_3339.fullmatch(text)
    if match is None:
        return None
    try:
        return datetime.fromisoformat(f"{match[1]}T{match[2]}{match[3]}").timestamp()
    except ValueError:
        return None
