"""Facts that the project has to state in more than one file."""

import json
import tomllib
from pathlib import Path

from twincast_runtime.version import VERSION

ROOT = Path(__file__).parents[2]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def test_one_version_covers_everything():
    assert json.loads(read("node-runtime/package.json"))["version"] == VERSION
    assert f'VERSION = "{VERSION}"' in read("node-runtime/src/version.ts")


def test_twincast_requires_what_the_engine_inside_it_requires():
    twincast = tomllib.loads(read("pyproject.toml"))["project"]
    engine = tomllib.loads(read("python-runtime/pyproject.toml"))["project"]
    assert set(engine["dependencies"]) <= set(twincast["dependencies"])
    assert engine["requires-python"] == twincast["requires-python"]


def test_the_lock_file_names_no_registry():
    packages = json.loads(read("node-runtime/package-lock.json"))["packages"]
    assert [name for name, entry in packages.items() if "resolved" in entry] == []
