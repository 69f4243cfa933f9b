"""evaluation.json, as far as both those who write it and those who release a build must know it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from .errors import EmitError

FORMAT = 1
EVALUATION_FILE = "evaluation.json"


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
        case {"ok": bool(), "spec_digest": str(), "files": dict(), "reasons": list()}:
            return dict(record)
    raise EmitError(f"{path} is not as `twincast eval` writes it. Run `twincast eval` again.")
