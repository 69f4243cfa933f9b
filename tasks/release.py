"""The two steps of twincast's own release that use the built twincast, which must be installed.

`engines DIST` adds both engines to the folder that `hatch build` wrote. `publish DIST` uploads
all of it to the registries that twine and npm are set to.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.version import Version

from twincast.emit.engines import NAME as ENGINE
from twincast.emit.release import read_release
from twincast.release.publish.npm import NpmRegistry
from twincast.release.publish.pypi import PythonIndex
from twincast.release.publish.registry import PublishError
from twincast.release.publish.shipment import (
    ReleaseFile,
    confirm_uploads,
    describe_progress,
    find_published,
    upload_missing,
)
from twincast_runtime.version import VERSION


def add_engines(dist: Path) -> None:
    """They are the very files that `package.engine: dependency` gives every user."""
    with tempfile.TemporaryDirectory(prefix="twincast-release-") as name:
        starter = Path(name)
        subprocess.run([sys.executable, "-m", "twincast", "init", starter], check=True)
        with (starter / "workflow.yaml").open("a", encoding="utf-8") as workflow:
            workflow.write("package: {engine: dependency}\n")
        subprocess.run([sys.executable, "-m", "twincast", "verify", starter], check=True)
        for path in read_release(starter / "dist").engine_files:
            shutil.copy(path, dist)


def publish(dist: Path) -> None:
    """The engines go first, so that no twincast is out whose packages could not be installed."""
    pypi, npm = PythonIndex(None, None), NpmRegistry(None, ENGINE, may_prompt=True)
    version = Version(VERSION)
    files = [
        ReleaseFile(npm, ENGINE, version, dist / f"{ENGINE}-{VERSION}.tgz"),
        ReleaseFile(pypi, ENGINE, version, dist / f"twincast_runtime-{version}-py3-none-any.whl"),
        ReleaseFile(pypi, "twincast", version, dist / f"twincast-{version}-py3-none-any.whl"),
        ReleaseFile(pypi, "twincast", version, dist / f"twincast-{version}.tar.gz"),
    ]
    if absent := [str(file.path) for file in files if not file.path.is_file()]:
        sys.exit(f"Missing: {', '.join(absent)}. Nothing was uploaded.")
    try:
        find_published(files)
        upload_missing(files, print)
        confirm_uploads(files, print, minutes=30)
    except PublishError as error:
        sys.exit(f"{error}\n{describe_progress(files)}")


if __name__ == "__main__":
    steps = {"engines": add_engines, "publish": publish}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("dist", type=Path)
    arguments = parser.parse_args()
    steps[arguments.step](arguments.dist)
