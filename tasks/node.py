"""Getting a Node that is new enough, and the Node engine's development packages."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST = (20, 19)
DOWNLOADED = "22.21.1"


def path_with_node(folder: Path) -> str:
    """PATH as it is if it has Node and npm; else led by a Node that nodeenv puts in `folder`."""
    path = os.environ.get("PATH", os.defpath)
    if _has_node(path):
        return path
    programs = folder.resolve() / ("Scripts" if os.name == "nt" else "bin")
    path = f"{programs}{os.pathsep}{path}"
    if not _has_node(path):
        _download(folder)
    if not _has_node(path):
        raise RuntimeError(
            f"Node {OLDEST[0]}.{OLDEST[1]} or newer, with npm, is not on PATH, and nodeenv could "
            "not download it. Install it, or set NODEJS_ORG_MIRROR to a mirror of nodejs.org/dist."
        )
    return path


def packages_are_current(project: Path) -> bool:
    """npm lists what it installed in a hidden lock file. Other platforms' binaries are optional."""
    record = project / "node_modules" / ".package-lock.json"
    if not record.is_file():
        return False
    installed = json.loads(record.read_bytes())["packages"]
    locked = json.loads((project / "package-lock.json").read_bytes())["packages"]
    return all(
        installed[name]["version"] == entry["version"]
        if name in installed
        else entry.get("optional", False)
        for name, entry in locked.items()
        if name
    )


def _has_node(path: str) -> bool:
    node = shutil.which("node", path=path)
    if node is None or shutil.which("npm", path=path) is None:
        return False
    printed = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    version = re.match(r"v(\d+)\.(\d+)", printed)
    return version is not None and (int(version[1]), int(version[2])) >= OLDEST


def _download(folder: Path) -> None:
    command = [sys.executable, "-m", "nodeenv", f"--node={DOWNLOADED}", "--prebuilt", "--force"]
    if mirror := os.environ.get("NODEJS_ORG_MIRROR"):
        command.append(f"--mirror={mirror}")
    subprocess.run([*command, "--clean-src", str(folder)], check=False)
