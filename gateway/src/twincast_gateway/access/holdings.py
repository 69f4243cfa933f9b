"""What each caller holds in this process: open requests, and the bytes of requests and runs."""

from __future__ import annotations

from collections import Counter

from twincast_runtime.host.http_server import SMALL_BODY_BYTES

from ..refusal import Refusal
from ..settings import SettingsFile

_MIB = 2**20


class Holdings:
    """Counts what each caller holds, against their limits."""

    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self._requests: Counter[str] = Counter()
        self._bytes: Counter[str] = Counter()

    def for_request(self, caller: str) -> Hold:
        """Raises `Refusal` if the caller has too many requests open."""
        most = self._settings.current.limits.of(caller).open_requests
        if self._requests[caller] >= most:
            raise Refusal(
                "too_many_requests",
                f"You have {most} requests and streams open, which is your limit. Close some, or "
                "ask the operator to raise `limits.sessions` or `limits.concurrent_runs`.",
                retry_after=1,
            )
        return Hold(self, caller, requests=1)

    def for_run(self, caller: str) -> Hold:
        return Hold(self, caller, requests=0)

    def count(self, caller: str, requests: int, size: int) -> None:
        for table, more in ((self._requests, requests), (self._bytes, size)):
            table[caller] += more
            if not table[caller]:
                del table[caller]

    def most_bytes(self, caller: str) -> int:
        return self._settings.current.limits.of(caller).memory_mib * _MIB

    def check_room(self, caller: str, size: int) -> None:
        """Raises `Refusal` if that many more bytes are too many."""
        most = self.most_bytes(caller)
        if self._bytes[caller] + size > most:
            raise Refusal(
                "too_much_memory",
                f"Your requests, runs and answers may hold {most // _MIB} MiB at once. Have fewer "
                "large ones under way, or ask the operator to raise `limits.memory_mib`.",
                retry_after=1,
            )


class Hold:
    """What one request or run holds. It counts for as long as any `with` block has it."""

    def __init__(self, holdings: Holdings, caller: str, requests: int) -> None:
        self.size = 0
        self._holdings = holdings
        self._caller = caller
        self._requests = requests
        self._blocks = 0

    def __enter__(self) -> Hold:
        if not self._blocks:
            self._holdings.count(self._caller, self._requests, self.size)
        self._blocks += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._blocks -= 1
        if not self._blocks:
            self._holdings.count(self._caller, -self._requests, -self.size)

    @property
    def most_bytes(self) -> int:
        """What the caller may hold in all."""
        return self._holdings.most_bytes(self._caller)

    def take(self, size: int) -> None:
        """Adds bytes, or raises `Refusal` if the caller has no room for them."""
        self._holdings.check_room(self._caller, size)
        self.add(size)

    def take_answer(self, run_id: str, size: int) -> None:
        """Like `take`, for a run's answer, which waits for a caller who has no room for it now."""
        try:
            if size > SMALL_BODY_BYTES:
                self.take(size)
        except Refusal as refused:
            message = f"The answer waits under the run_id {run_id}. {refused}"
            raise Refusal(refused.code, message, refused.retry_after) from None

    def add(self, size: int) -> None:
        """Adds bytes that cannot be refused."""
        self.size += size
        self._holdings.count(self._caller, 0, size)

    def give_back(self, size: int) -> None:
        self.add(-min(size, self.size))
