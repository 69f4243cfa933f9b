"""The small programs that stand for an application: each in Python, and in JavaScript for Node."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from twincast_runtime.spec import Spec, host_functions

from ....folders import temporary_folder
from ..environments.install import Engine

_FOLDER = Path(__file__).parent

_PYTHON_MODULE = """\
from importlib.util import module_from_spec, spec_from_file_location

found = spec_from_file_location("scripted", {path!r})
found.loader.exec_module(scripted := module_from_spec(found))
globals().update(scripted.lend({package!r}, {names!r}))
"""


class Programs(NamedTuple):
    """The files for one package. `functions` is the module that `--tools` takes."""

    application: Path
    functions: Path


@contextmanager
def programs_for(spec: Spec, engine: Engine) -> Iterator[Programs]:
    """Both programs in a folder that lasts as long as the block."""
    names = list(host_functions(spec))
    if engine == "python":
        application = _FOLDER / "application.py"
        module = "functions.py"
        package = spec["package"]["module"]
        source = _PYTHON_MODULE.format(path=str(_FOLDER / module), package=package, names=names)
    else:
        application = _FOLDER / "application.mjs"
        module = "functions.mjs"
        source = f"import {{ scripted }} from {json.dumps((_FOLDER / module).as_uri())};\n"
        for number, name in enumerate(map(json.dumps, names)):
            source += f"const f{number} = scripted({name});\nexport {{ f{number} as {name} }};\n"
    with temporary_folder() as folder:
        functions = folder / module
        functions.write_text(source, encoding="utf-8")
        yield Programs(application, functions)


@contextmanager
def tools_option(spec: Spec, engine: Engine) -> Iterator[list[str]]:
    """What lends scripted functions to a package's command, if its workflow has any."""
    if not host_functions(spec):
        yield []
        return
    with programs_for(spec, engine) as programs:
        yield [f"--tools={programs.functions}"]
