"""The official MCP conformance suite and the Inspector's command."""

import json
import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from . import downloads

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


# The suite starts a client for each scenario. This one hands the server over to the test.
WAITING_CLIENT = r"""
cd "wanted/$MCP_CONFORMANCE_SCENARIO" || exit 0
printf '%s\n%s' "$1" "$MCP_CONFORMANCE_CONTEXT" > written && mv written served
while [ -d "$OLDPWD" ] && [ ! -e "$OLDPWD/done" ]; do sleep 0.2; done
"""


def check_scenario(url, revision, scenario):
    """Fails unless every check that applies passes. Returns how many did."""
    with tempfile.TemporaryDirectory(prefix="twincast-conformance-") as folder:
        options = ["--url", url, "--scenario", scenario, "--spec-version", revision]
        finished = _run("conformance", "server", *options, "--output-dir", folder, home=folder)
        reports = list(Path(folder).rglob("checks.json"))
        assert reports, finished.stdout + finished.stderr
        checks = json.loads(reports[0].read_bytes())
    return count_passed(checks)


def client_scenarios():
    """Each scenario for clients, with the revisions that it is for."""
    with tempfile.TemporaryDirectory(prefix="twincast-conformance-") as folder:
        listing = _run("conformance", "list", "--client", home=folder).stdout
    found = re.findall(r"^ +- (\S+)(?: \[(.*)\])?", listing, re.MULTILINE)
    return {name: revisions.split(",") for name, revisions in found}


@contextmanager
def serving_scenarios(names, *options):
    """The servers of these client scenarios, all at once.

    Yields each one's context with its `url`. When the block ends, each gets its `checks` too.
    """
    with (
        tempfile.TemporaryDirectory(prefix="twincast-conformance-") as home,
        ThreadPoolExecutor() as pool,
    ):
        folder = Path(home)
        (folder / "client.sh").write_text(WAITING_CLIENT)
        for name in names:
            (folder / "wanted" / name).mkdir(parents=True)
        options = [*options, "--suite", "all", "--timeout", "170000", "--output-dir", "results"]
        command = ["client", "--command", "sh client.sh", *options]
        suite = pool.submit(_run, "conformance", *command, home=home)
        try:
            served = {name: _served(folder / "wanted" / name / "served", suite) for name in names}
            yield served
        finally:
            (folder / "done").touch()
        suite.result()
        for name, scenario in served.items():
            [report] = (folder / "results").glob(f"{name}-2*/checks.json")
            scenario["checks"] = json.loads(report.read_bytes())


def _served(path, suite):
    while not path.exists():
        assert not suite.done(), suite.result()
        time.sleep(0.02)
    url, context = path.read_text(encoding="utf-8").split("\n", 1)
    return {**json.loads(context or "{}"), "url": url}


def count_passed(checks):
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
    node, prefix = downloads.node_22(), downloads.mcp_tools()
    folder = prefix / "node_modules" / "@modelcontextprotocol" / package
    script = json.loads((folder / "package.json").read_bytes())["bin"][COMMANDS[package]]
    # The store keeps the Inspector off the user's keyring.
    own = {"HOME": home, "MCP_INSPECTOR_SECRET_STORE": "memory", "NO_PROXY": "*", "no_proxy": "*"}
    # Each of some fifty starts would otherwise compile the same code.
    own["NODE_COMPILE_CACHE"] = str(prefix / "compiled")
    return subprocess.run(
        [node, folder / script, *arguments],
        env={**os.environ, **own},
        cwd=home,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=180,
    )
