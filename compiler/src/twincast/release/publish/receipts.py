"""Notes of uploads that a registry has accepted and does not list yet.

npm scans a version for minutes, and meanwhile answers as if it had never been sent:
https://github.blog/changelog/2026-07-28-npm-publish-time-malware-scanning-and-dual-use-metadata/
A receipt only spares a second upload, so it lives in the user's cache and may be lost.
"""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from twincast_runtime.host.code import cache_folder

# After that, the registry has more likely dropped the upload.
_VALID_SECONDS = 24 * 3600


class Receipt:
    def __init__(self, address: str, file: Path) -> None:
        key = hashlib.sha256(address.encode() + b"\n" + file.read_bytes()).hexdigest()
        self._path = Path(cache_folder(os.environ), "accepted", key)

    def exists(self) -> bool:
        try:
            return time.time() - self._path.stat().st_mtime < _VALID_SECONDS
        except OSError:
            return False

    def write(self) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch()

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()
