"""The programs that tests download, each at its first use.

`./noxw -s downloads` fetches them all ahead, in the order in which `.ci/run` needs them.
"""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from .local_model import llama_server, weights
from .programs import SetupError, find_program, install_program, locked, npm_packages, run_step

_SHELL = "chromium-headless-shell"
_WHOLE = ("chromium", "chromium-browser", "google-chrome")


def chromium(*, whole: bool = False) -> str:
    """conda-forge has no Chromium, so only a Debian machine's root is helped to install one."""
    programs = _WHOLE if whole else (_SHELL, *_WHOLE)
    with locked("chromium"):
        if not _on_path(programs):
            _install_chromium()
        return _on_path(programs)


def node_22() -> Path:
    return install_program("node", "nodejs=22")


def mcp_tools() -> Path:
    """The official conformance suite and the Inspector. Both need Node 22."""
    scope = "@modelcontextprotocol"
    return npm_packages(f"{scope}/conformance@0.2.0-alpha.12", f"{scope}/inspector@2.12.0")


def oidc_provider() -> Path:
    return npm_packages("oidc-provider@9")


def axe_core() -> Path:
    return npm_packages("axe-core@4.14.1")


def temporal() -> Path:
    return find_program("temporal", "temporalio-cli")


def server_everything() -> Path:
    return npm_packages("@modelcontextprotocol/server-everything@2026.8.31")


def opensearch() -> Path:
    return install_program("opensearch", "opensearch=3.5")


def mcpb() -> Path:
    return npm_packages("@anthropic-ai/mcpb@2.1.2")


def verdaccio() -> Path:
    return npm_packages("verdaccio@6.8.0")


def _on_path(programs: Sequence[str]) -> str:
    return next(filter(None, map(shutil.which, programs)), "")


def _install_chromium() -> None:
    if not shutil.which("apt-get") or os.geteuid() != 0:
        raise SetupError("This needs Chromium. Install it, and put it on PATH.")
    apt = ["apt-get", "--yes", "--option", "DPkg::Lock::Timeout=600"]
    run_step("Updating Debian's package lists", *apt, "update")
    run_step("Installing Chromium", *apt, "install", "--no-install-recommends", "chromium", _SHELL)


if __name__ == "__main__":
    browsing = (chromium, oidc_provider, axe_core)
    serving = (node_22, mcp_tools, temporal, server_everything, opensearch)
    for download in (*browsing, *serving, llama_server, weights, mcpb, verdaccio):
        download()
