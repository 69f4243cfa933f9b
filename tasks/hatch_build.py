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

from tasks.interpreters import SOURCES
from tasks.node import path_with_node

SHIPPED = "twincast/emit/shipped"
SHIPPED_INTERPRETERS = "twincast/shipped_interpreters"

# elkjs ships unchanged, with its licence and with the manifest that says where its source is.
ELKJS = "node-runtime/node_modules/elkjs"
ELKJS_FILES = [f"{ELKJS}/{name}" for name in ("LICENSE.md", "package.json", "lib/elk.bundled.js")]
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
        engine = _build_node_engine(root, work)
        build_data["force_include"] |= {
            str(engine): f"{SHIPPED}/node-runtime/dist/engine.json",
            str(root / "python-runtime/pyproject.toml"): f"{SHIPPED}/python-runtime/pyproject.toml",
            str(root / "LICENSE"): f"{SHIPPED}/LICENSE",
            str(built_interpreters(work)): SHIPPED_INTERPRETERS,
            **{str(work / path): f"{SHIPPED}/{path}" for path in ELKJS_FILES},
            str(work / "gateway/src" / MARKDOWN): MARKDOWN,
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()


def _build_node_engine(root: Path, work: Path) -> Path:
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
    return project / "dist" / "engine.json"
