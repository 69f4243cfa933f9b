"""Keeps what is costly to work out, for as long as the files that it follows from stay the same."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path

from .layers import ROOT

_MADE = {"__pycache__", "node_modules"}


class Cache:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)

    def file(self, name, sources, make):
        """The path of a file with the text that `make` gives. `sources` are files and folders."""
        key = hashlib.sha256("".join(_digest(ROOT / each) for each in sources).encode())
        path = self.folder / f"{name}@{key.hexdigest()[:16]}"
        if not path.exists():
            for outdated in self.folder.glob(f"{name}@*"):
                outdated.unlink()
            unfinished = self.folder / f"{name}.unfinished"
            unfinished.write_bytes(make().encode())
            os.replace(unfinished, path)
        return path

    def value(self, name, sources, make):
        return json.loads(self.file(name, sources, lambda: json.dumps(make())).read_bytes())


@cache
def _digest(path):
    if path.is_file():
        return hashlib.sha256(path.read_bytes()).hexdigest()
    inner = sorted(each for each in path.iterdir() if each.name not in _MADE)
    return hashlib.sha256("".join(each.name + _digest(each) for each in inner).encode()).hexdigest()
