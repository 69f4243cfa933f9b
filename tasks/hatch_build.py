"""The build hook that puts what npm builds or fetches, and the interpreters, into twincast's wheel.

`twincast.emit.engines` and `twincast.interpreters` find them there.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# hatchling loads this file by its path, and not as a part of its package.
sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[1] / "compiler" / "src"))

from tasks.interpreters import SOURCES
from tasks.node import path_with_node
from twincast.shipped import ENGINES_FOLDER, FROM_NPM, FROM_SOURCE, INTERPRETERS_FOLDER

# The engine's build also bundles the Markdown parser of the gateway's console.
MARKDOWN = "twincast_gateway/console/page/dist"


# The number of type parameters differs between versions of hatchling.
class EngineHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        lines = (SOURCES / "requirements.txt").read_text(encoding="utf-8").splitlines()
        return [line for line in lines if not line.startswith("#")]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory(prefix="twincast-", ignore_cleanup_errors=True)
        if version == "editable":
            return
        # It needs the dependencies above, which are installed only after this file is first loaded.
        from tasks.interpreters.building import built_interpreters

        root, work = Path(self.root), Path(self.work.name)
        _build_node_engine(root, work)
        build_data["force_include"] |= {
            **{str(root / path): f"{ENGINES_FOLDER}/{path}" for path in FROM_SOURCE},
            **{str(work / path): f"{ENGINES_FOLDER}/{path}" for path in FROM_NPM},
            str(built_interpreters(work)): INTERPRETERS_FOLDER,
            str(work / "gateway/src" / MARKDOWN): MARKDOWN,
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()


def _build_node_engine(root: Path, work: Path) -> None:
    """Built in a copy: the result depends on the lock file, and not on a checkout's state."""
    project = work / "node-runtime"
    left_out = shutil.ignore_patterns("node_modules", "dist", "tests")
    shutil.copytree(root / "node-runtime", project, ignore=left_out)
    shutil.copy(root / "LICENSE", work)

    path = path_with_node(work / "node")
    npm = shutil.which("npm", path=path) or "npm"
    install = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
    for arguments in (install, ["run", "build"]):
        subprocess.run([npm, *arguments], cwd=project, env=os.environ | {"PATH": path}, check=True)
