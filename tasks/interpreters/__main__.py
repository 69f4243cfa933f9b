"""`python -m tasks.interpreters`: puts the interpreters where a checkout looks for them."""

import shutil
import tempfile
from pathlib import Path

from . import SOURCES
from .building import built_interpreters

with tempfile.TemporaryDirectory(prefix="twincast-") as work:
    built = built_interpreters(Path(work))
    for path in built.glob("*/*"):
        target = SOURCES / "dist" / path.relative_to(built)
        # Another session may be reading it.
        if not target.is_file() or target.read_bytes() != path.read_bytes():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
