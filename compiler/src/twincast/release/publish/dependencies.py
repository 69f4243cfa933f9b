"""The wheels that a bundle carries for its workflow, as files to publish."""

import re
from pathlib import Path

from packaging.utils import parse_wheel_filename

from ..bundle import install
from .registry import PublishError, Registry
from .shipment import ReleaseFile

_HASH = re.compile(r"--hash=sha256:([0-9a-f]{64})")


def copy_dependencies(bundle: Path, index: Registry, folder: Path) -> list[ReleaseFile]:
    """Checks the bundle into `folder`. The wheels of MCP servers and of the gateway stay behind."""
    try:
        bundled = install.check_files(bundle, copy_to=folder)
    except install.InstallError as error:
        raise PublishError(f"{bundle}: {error}") from None
    lists = (folder / install.requirements_of(each) for each in bundled.manifest["pip_by_target"])
    wanted = {digest for path in lists for digest in _HASH.findall(path.read_text("utf-8"))}
    return [
        ReleaseFile(index, *parse_wheel_filename(path.name)[:2], path, is_dependency=True)
        for name, digest in bundled.sums.items()
        if digest in wanted and (path := folder / name).parent.name == install.WHEELS
    ]
