"""How often each caller may ask. It is counted in memory, so a refusal costs nothing."""

import math
import time

from ..refusal import Refusal

_MINUTE = 60


class RateLimiter:
    """Refuses a caller who sends more than their requests per minute.

    A caller may spend a minute's requests at once, and earns them back evenly.
    """

    def __init__(self) -> None:
        self._paid_until: dict[str, float] = {}

    def spend(self, caller: str, per_minute: int) -> None:
        now = time.monotonic()
        debt = max(self._paid_until.get(caller, now) - now, 0) + _MINUTE / per_minute
        if debt > _MINUTE:
            seconds = math.ceil(debt - _MINUTE)
            message = (
                f"You may send {per_minute} requests a minute. Try again in {seconds} s, "
                "or ask the operator to raise `limits.requests_per_minute`."
            )
            raise Refusal("too_many_requests", message, seconds)
        # The table is in order of last use, and a caller who has been away a minute owes nothing.
        self._paid_until.pop(caller, None)
        self._paid_until[caller] = now + debt
        while self._paid_until[oldest := next(iter(self._paid_until))] < now:
            del self._paid_until[oldest]
