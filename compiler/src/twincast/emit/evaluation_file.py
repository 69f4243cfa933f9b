"""evaluation.json, as far as both those who write it and those who release a build must know it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, NamedTuple

from .errors import EmitError
from .release import Release

FORMAT = 1
EVALUATION_FILE = "evaluation.json"

_PACKAGES = (".whl", ".tgz")


class Evaluated(NamedTuple):
    """The record of a build's evaluation. `content` is the file, byte for byte.

    Unless it `has_bar`, which is --min-pass or --against, no wrong answer could have failed it.
    """

    content: bytes
    ok: bool
    reasons: list[str]
    cases: int
    passed: int
    has_bar: bool

    def tally(self) -> str:
        return f"{self.passed:,} of {self.cases:,} cases passed"


def read_evaluation(release: Release) -> Evaluated | None:
    """The record in the built folder, or None. It is an error if it is about another build.

    Only the snapshot and the packages count, since they are what ran. An MCP bundle that is added
    later changes release.json, and leaves the record valid.
    """
    path = release.folder / EVALUATION_FILE
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise EmitError(
            f"Cannot read {path}: {error.strerror}. Correct that, or remove it and run "
            "`twincast eval` again."
        ) from error
    record = parse_evaluation(content, path)
    other = [
        name
        for name, digest in release.hashes.items()
        if name.endswith(_PACKAGES) and record["files"].get(name) != digest
    ]
    if record["spec_digest"] != release.spec_digest:
        cause = "the workflow has changed since"
    elif other:
        cause = f"it does not cover {', '.join(other)}"
    else:
        reasons = list(map(str, record["reasons"]))
        has_bar = record.get("min_pass") is not None or "comparison" in record
        return Evaluated(content, record["ok"], reasons, record["cases"], record["passed"], has_bar)
    raise EmitError(
        f"{path} is about another build: {cause}. Run `twincast eval {release.folder} DATASET`."
    )


def parse_evaluation(content: bytes, path: Path) -> dict[str, Any]:
    """Checks the format, and the members that tie the record to a build. `path` only names it."""
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"format": int(found), "evaluator_version": str()} if found != FORMAT:
            raise EmitError(
                f"{path} has format {found}, and this twincast reads format {FORMAT}. "
                "Use the twincast that wrote it, or run `twincast eval` again."
            )
        case {
            "ok": bool(),
            "spec_digest": str(),
            "files": dict(),
            "reasons": list(),
            "cases": int(),
            "passed": int(),
        }:
            return dict(record)
    raise EmitError(f"{path} is not as `twincast eval` writes it. Run `twincast eval` again.")
