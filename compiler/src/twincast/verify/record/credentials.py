"""Removes the credentials that a journal may still hold.

An engine removes the workflow's own secrets, unless they are short. A scenario gets committed, so
it also loses those, and whatever else is named or shaped like a credential.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from twincast_runtime.host.world import Secrets
from twincast_runtime.values.json import JsonError, parse

from ...freeze.base.credentials import hide_credentials, names_credential
from ...json_texts import map_texts

_REPLACEMENT = "[secret]"

# Anything shorter is more often a piece of ordinary text.
_SHORTEST = 4

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|\Z)",
    re.DOTALL,
)


class Credentials:
    """Finds the credentials in a run, and removes them from values.

    It is made from all of the run's `content`, so that one is removed wherever it is repeated.
    """

    def __init__(self, secrets: Iterable[str], content: Any) -> None:
        values = {value for value in (*secrets, *_named(content)) if len(value) >= _SHORTEST}
        self._spellings = Secrets(list(values))
        words = [rf"(?<!\w){re.escape(value)}(?!\w)" for value in sorted(values, key=len)[::-1]]
        # The replacement stands for itself, or the password `secret` would be found inside it.
        self._words = re.compile("|".join([re.escape(_REPLACEMENT), *words]), re.ASCII)

    def remove(self, value: Any) -> Any:
        return map_texts(value, self._without_any, self._without_long)

    def _without_any(self, text: str) -> str:
        return self._words.sub(_REPLACEMENT, self._without_long(text))

    def _without_long(self, text: str) -> str:
        """Removes only long credentials.

        Keys get no more than this, since a short match there is chance and would break a path.
        """
        return self._spellings.scrub(hide_credentials(_PRIVATE_KEY.sub(_REPLACEMENT, text)))


def _named(value: Any) -> Iterator[str]:
    """The text of members such as `access_token`, also in JSON that is itself inside text."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(JsonError):
            yield from _named(parse(value))
    elif isinstance(value, list):
        for item in value:
            yield from _named(item)
    elif isinstance(value, dict):
        for key, member in value.items():
            if names_credential(key) and isinstance(member, str):
                yield member
            else:
                yield from _named(member)
