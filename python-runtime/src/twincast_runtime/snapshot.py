"""A snapshot that this engine is able to run."""

from __future__ import annotations

import os
from typing import Self, cast

from .errors import UsageError
from .spec import Spec
from .values.json import JsonError, parse
from .version import VERSION

FORMAT = 1

# A snapshot wraps its author's values in templates, so it nests deeper than they may.
_MAX_DEPTH = 300


class Snapshot:
    def __init__(self, spec: Spec, digest: str) -> None:
        if spec["format"] > FORMAT or _release(spec["engine"]["minimum"]) > _release(VERSION):
            raise UsageError(
                f"This snapshot needs twincast {spec['engine']['minimum']} or later, "
                f"and this engine is {VERSION}. Upgrade the engine."
            )
        self.spec = spec
        self.digest = digest

    @classmethod
    def open(cls, path: str | os.PathLike[str], digest: str) -> Self:
        try:
            with open(path, encoding="utf-8") as file:
                spec = parse(file.read(), _MAX_DEPTH)
        except (OSError, UnicodeError, JsonError):
            raise UsageError("The package's spec.json is damaged. Install it again.") from None
        return cls(cast("Spec", spec), digest)


def _release(version: str) -> list[int]:
    return [int(number) for number in version.partition("-")[0].split(".")]
