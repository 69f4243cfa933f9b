"""The one exception of the API. A run that starts ends in a result instead."""


class UsageError(Exception):
    """The run cannot start. The message names the cause and the fix."""
