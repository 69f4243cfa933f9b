"""The copy of the snapshot that a tarball's index.js runs, in a form that bundlers take along.

It is data and no code, so that it can be compared with spec.json without running anything.
"""

import json

from twincast.emit.render import json_document
from twincast.freeze.base.templates import ordered_json
from twincast.snapshot import Frozen

FILE = "embedded.json"


def embedded_text(frozen: Frozen) -> str:
    return json_document(_embedded(frozen))


def is_copy_of(frozen: Frozen, content: bytes) -> bool:
    try:
        return bool(json.loads(content) == _embedded(frozen))
    except (ValueError, RecursionError):
        return False


def _embedded(frozen: Frozen) -> dict[str, str]:
    """Text keeps big integers whole. The corpora are large, and are taken from spec.json itself."""
    return {"digest": frozen.digest, "text": ordered_json(frozen.outline)}
