"""What the gateway says when it will not, or cannot, do what it was asked."""

from typing import Literal, TypeAlias

from twincast_runtime.host import UsageError

Code: TypeAlias = Literal[
    "no_token",
    "invalid_token",
    "not_granted",
    "not_found",
    "not_paused",
    "still_running",
    "outdated",
    "retired",
    "too_many_requests",
    "too_many_runs",
    "too_many_sessions",
    "too_much_memory",
    "too_large",
    "not_configured",
    "unavailable",
]

_STATUSES: dict[Code, int] = {
    "no_token": 401,
    "invalid_token": 401,
    "not_granted": 403,
    "not_found": 404,
    "not_paused": 409,
    "still_running": 409,
    "outdated": 409,
    "retired": 410,
    "too_many_requests": 429,
    "too_many_runs": 429,
    "too_many_sessions": 429,
    "too_much_memory": 429,
    "too_large": 413,
    "not_configured": 503,
    "unavailable": 503,
}


class Refusal(UsageError):
    """A request that is turned down, with its code and HTTP status.

    The message is for the caller, so it holds no secret and no address of the operator's.
    """

    def __init__(self, code: Code, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = _STATUSES[code]
        self.retry_after = retry_after

    def __reduce__(self) -> tuple[object, ...]:
        """A runner's refusal is pickled on its way to the gateway."""
        return Refusal, (self.code, str(self), self.retry_after)


def unavailable(what: str) -> Refusal:
    return Refusal("unavailable", f"The gateway cannot reach its {what}. Try again shortly.", 5)


def not_configured(key: str, error: UsageError) -> Refusal:
    # The engine words this for its API, where the caller's variables are an option.
    cause = str(error).replace(" It belongs to one run, so pass it in `env`.", "")
    return Refusal(
        "not_configured",
        f"The workflow cannot run until the operator completes `{key}` in the gateway's "
        f"configuration. {cause}",
    )
