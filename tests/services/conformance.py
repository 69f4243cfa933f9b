"""The official MCP conformance suite and the Inspector's command, pointed at a URL."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .programs import cached, install_program, run_step

VERSIONS = {"conformance": "0.2.0-alpha.12", "inspector": "2.12.0"}
COMMANDS = {"conformance": "conformance", "inspector": "mcp-inspector"}

# Those that a server with one tool can take. The others call for the suite's own fixture tools,
# prompts, resources or extensions.
SCENARIOS = [
    ("2025-11-25", "server-initialize"),
    ("2025-11-25", "ping"),
    ("2025-11-25", "tools-list"),
    ("2025-11-25", "dns-rebinding-protection"),
    ("2025-11-25", "server-session-lifecycle"),
    ("2026-07-28", "tools-list"),
    ("2026-07-28", "dns-rebinding-protection"),
    ("2026-07-28", "http-header-validation"),
    ("2026-07-28", "server-stateless"),
    ("2026-07-28", "caching"),
]

# Checks inside those scenarios that call for the same.
NOT_APPLICABLE = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    "sep-2549-prompts-list-caching-hints",
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
}


def check_scenario(url, revision, scenario):
    """Fails unless every check that applies passes. Returns how many did."""
    with tempfile.TemporaryDirectory(prefix="twincast-conformance-") as folder:
        options = ["--url", url, "--scenario", scenario, "--spec-version", revision]
        finished = _run("conformance", "server", *options, "--output-dir", folder, home=folder)
        reports = list(Path(folder).rglob("checks.json"))
        assert reports, finished.stdout + finished.stderr
        checks = json.loads(reports[0].read_bytes())
    failed = {
        check["id"]: check.get("errorMessage")
        for check in checks
        if check["status"] in ("FAILURE", "WARNING") and check["id"] not in NOT_APPLICABLE
    }
    assert not failed, failed
    passed = sum(check["status"] == "SUCCESS" for check in checks)
    assert passed, checks
    return passed


def call_with_inspector(url, era, arguments, token=None):
    """The result of `run_workflow`. `era` is `modern` or `legacy`."""
    options = ["--transport", "http", "--server-url", url, "--protocol-era", era]
    options += ["--method", "tools/call", "--tool-name", "run_workflow"]
    options += ["--tool-args-json", json.dumps(arguments)]
    if token:
        options += ["--header", f"Authorization: Bearer {token}"]
    with tempfile.TemporaryDirectory(prefix="twincast-inspector-") as folder:
        finished = _run("inspector", "--cli", *options, home=folder)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return json.loads(finished.stdout)


def _run(package, *arguments, home):
    node, prefix = _install()
    folder = prefix / "node_modules" / "@modelcontextprotocol" / package
    script = json.loads((folder / "package.json").read_bytes())["bin"][COMMANDS[package]]
    # The store keeps the Inspector off the user's keyring.
    own = {"HOME": home, "MCP_INSPECTOR_SECRET_STORE": "memory", "NO_PROXY": "*", "no_proxy": "*"}
    return subprocess.run(
        [node, folder / script, *arguments],
        env={**os.environ, **own},
        cwd=home,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=180,
    )


@functools.cache
def _install():
    """Both need Node 22."""
    node = install_program("node", "nodejs=22")
    wanted = [f"@modelcontextprotocol/{name}@{version}" for name, version in VERSIONS.items()]

    def fill(prefix):
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", prefix]
        purpose = "Installing the MCP conformance suite and Inspector"
        run_step(purpose, shutil.which("npm"), "install", *options, *wanted)

    return node, cached("-".join(["mcp-tools", *VERSIONS.values()]), fill)
