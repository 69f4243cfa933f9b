"""The interpreters that code steps run in: their files, and what they say about a source.

An installed twincast has them in `shipped_interpreters/`, which the build hook fills. A checkout
has them in `interpreters/dist/`.
"""

import json
from functools import cache
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TypedDict

from twincast_runtime.host import UsageError, code
from twincast_runtime.spec import Language

from .shipped import INTERPRETERS_FOLDER

_SHIPPED = Path(__file__).parents[1] / INTERPRETERS_FOLDER
FOLDER = _SHIPPED if _SHIPPED.is_dir() else Path(__file__).parents[3] / "interpreters" / "dist"
NOTICES = "LICENSES.txt"
FILES = (NOTICES, code.DESCRIPTION, code.MODULE)


class Component(TypedDict):
    """Another project's code in an interpreter. `license` is an SPDX expression."""

    name: str
    version: str
    license: str
    purl: str


class Description(TypedDict):
    """`digest` is that of `interpreter.wasm`. The first component is the interpreter proper."""

    language: Language
    digest: str
    components: list[Component]


def files(language: Language, root: Traversable = FOLDER) -> dict[str, bytes]:
    """All that a package carries for the language, by name."""
    return {name: (_checked(root) / language / name).read_bytes() for name in FILES}


def describe(language: Language, root: Traversable = FOLDER) -> Description:
    description: Description = json.loads(
        (_checked(root) / language / code.DESCRIPTION).read_bytes()
    )
    return description


def built_folder() -> Path:
    _checked(FOLDER)
    return FOLDER


@cache
def examine(language: Language, source: str) -> code.Examination:
    """Runs nothing of the source. The first time on a machine, it compiles the interpreter."""
    return code.examine(_checked(FOLDER), language, source)


@cache
def modules() -> list[str]:
    return code.list_modules(_checked(FOLDER))


def _checked(root: Traversable) -> Traversable:
    if root is FOLDER and not FOLDER.is_dir():
        raise UsageError(
            "The interpreters of this checkout are not built. Run `./noxw -s interpreters`."
        )
    return root
