"""Temporary folders, and the files that a command puts into a folder."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from twincast_runtime.host import UsageError


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """A private, empty folder. On Windows a file that is still open stays, which fails nothing."""
    with tempfile.TemporaryDirectory(prefix="twincast-", ignore_cleanup_errors=True) as name:
        yield Path(name)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """`files` are by their paths in `folder`."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def read_present(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Those of the files that are there, by their paths in `folder`."""
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def refuse_existing(paths: Iterable[Path]) -> None:
    if taken := [str(path) for path in paths if os.path.lexists(path)]:
        raise UsageError(
            f"Already there: {', '.join(taken)}. Nothing was written. Name another folder."
        )
