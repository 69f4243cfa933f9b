"""A snapshot that this engine is able to run."""

from __future__ import annotations

import json
import os
from typing import Self, cast

from .debug import log_cause
from .errors import UsageError
from .spec import Corpus, Spec
from .values.corpus import Index, IndexUnreadable, WholeIndex
from .values.json import JsonError, parse
from .version import VERSION

FORMAT = 1
REVISION = 2

# A snapshot wraps its author's values in templates, so it nests deeper than they may.
_MAX_DEPTH = 300
# The last key. No string holds a line break, so only the key itself can start a line like this.
_CORPORA = '"corpora":'


class Snapshot:
    """A compiled workflow (`spec.json`) and its digest, which a `Pipeline` runs.

    Making one raises `UsageError` if it needs a later engine. With a `path`, the corpora are not in
    `spec`: they stay in that file until a search.
    """

    def __init__(self, spec: Spec, digest: str, path: str | None = None) -> None:
        if spec["format"] > FORMAT or _release(spec["engine"]["minimum"]) > _release(VERSION):
            raise UsageError(
                f"This snapshot needs twincast {spec['engine']['minimum']} or later, "
                f"and this engine is {VERSION}. Upgrade the engine."
            )
        self.spec = spec
        self.digest = digest
        self.revision = spec.get("revision", 1)
        self.path = path
        self._corpora = spec["corpora"]

    @classmethod
    def open(cls, path: str | os.PathLike[str], digest: str) -> Self:
        """Reads a `spec.json`, and trusts `digest`. Raises `UsageError` if the file is damaged."""
        try:
            spec = parse(_read_without_corpora(path), _MAX_DEPTH)
        except (OSError, UnicodeError, JsonError) as error:
            raise UsageError("The package's spec.json is damaged. Install it again.") from error
        return cls(cast("Spec", spec), digest, os.path.abspath(path))

    def corpus(self, key: str) -> Corpus | None:
        """The index under `key`. None if the file is damaged, or no longer has that index."""
        if not self._corpora and self.path is not None:
            try:
                with open(self.path, encoding="utf-8") as file:
                    self._corpora = json.load(file)["corpora"]
            except (OSError, ValueError, LookupError) as error:
                log_cause("cannot read the index", error)
                return None
        return self._corpora.get(key)

    def index(self, key: str) -> Index:
        """For the engine: the index under `key`, for one search. Raises `IndexUnreadable`."""
        if not self._corpora and self.path is not None:
            # A run that searches nothing does not wait for this module.
            from .offsets import open_by_offset

            if index := open_by_offset(self.path, key):
                return index
        corpus = self.corpus(key)
        if corpus is None:
            raise IndexUnreadable
        return WholeIndex(corpus)


def _read_without_corpora(path: str | os.PathLike[str]) -> str:
    lines: list[str] = []
    with open(path, encoding="utf-8") as file:
        for line in file:
            if line.startswith(_CORPORA):
                return "".join(lines) + _CORPORA + "{}}"
            lines.append(line)
    return "".join(lines)


def _release(version: str) -> list[int]:
    return [int(number) for number in version.partition("-")[0].split(".")]
