"""A wheel of this very twincast, which brings the gateway into a closed network.

It is packed from the installed files and not fetched, so it is the twincast that verified the
workflow, whatever an index has under that name.
"""

from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from twincast import interpreters
from twincast.emit import engines
from twincast.emit.wheel import pack_wheel
from twincast.freeze.spec.package import python_version
from twincast.release.bundle.components import Component, read_wheel
from twincast.release.bundle.install import WHEELS
from twincast.shipped import ENGINES_FOLDER, INTERPRETERS_FOLDER
from twincast_runtime.host import VERSION

NAME = "twincast"
REQUIREMENT = f"{NAME}[gateway]"

_PACKAGES = ("twincast", "twincast_gateway", "twincast_runtime")


def own_wheel() -> Component:
    files: dict[str, bytes] = {}
    for package in _PACKAGES:
        found = find_spec(package)
        assert found and found.origin
        files |= _files_of(Path(found.origin).parent, package)
    # A checkout has these outside its packages.
    files |= {f"{ENGINES_FOLDER}/{path}": data for path, data in engines.shipped().items()}
    files |= _files_of(interpreters.built_folder(), INTERPRETERS_FOLDER)
    installed = distribution(NAME)
    information = {
        name: installed.read_text(name) or "" for name in ("METADATA", "entry_points.txt")
    }
    name, content = pack_wheel(NAME, python_version(VERSION), files, information)
    return read_wheel(f"{WHEELS}/{name}", content)


def _files_of(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        f"{prefix}/{relative.as_posix()}": path.read_bytes()
        for relative, path in paths.items()
        if not any(part == "__pycache__" or part.startswith(".") for part in relative.parts)
    }
