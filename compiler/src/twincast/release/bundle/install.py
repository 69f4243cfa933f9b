"""Checks this bundle, installs it into a new virtual environment with no network, and tests it."""

# This file is copied into every bundle, and runs there on the standard library alone.
# Its syntax is that of Python 3.6, so that an old system's `python3` gets as far as the message.

import sys

OLDEST_PYTHON = (3, 11)
if sys.version_info < OLDEST_PYTHON:
    sys.exit("error: This Python is older than 3.11. Run install.py with one that README.md lists.")

# ruff: noqa: E402
import argparse
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sysconfig
import tempfile
import threading
import venv
from pathlib import Path
from typing import Any, TypedDict

FORMAT = 1
SCRIPT, MANIFEST, SUMS = "install.py", "bundle.json", "SHA256SUMS"

BUNDLE = Path(__file__).resolve().parent
WINDOWS = sys.platform == "win32"
OLDEST_NODE = (20, 19)
TIMEOUT_SECONDS = 900

# A machine's own settings could name an index, or another place to install to.
HIDDEN_VARIABLES = ("NODE_OPTIONS", "NODE_PATH", "NPM_CONFIG_", "PIP_", "PYTHON")
UNPACK_AGAIN = "Unpack the zip again, or have it sent again. Nothing was installed."


class Server(TypedDict):
    """An MCP server in the bundle. `commands` are those of its own that the workflow starts."""

    registry: str
    package: str
    folder: str
    commands: list[str]


class Manifest(TypedDict):
    """The content of bundle.json."""

    format: int
    name: str
    version: str
    spec_digest: str
    command: str
    npm: str
    pip_by_target: dict[str, str]
    tarballs: list[str]
    servers: list[Server]
    required_variables: list[str]
    to_provide: list[str]
    journals: list[str]
    interpreters: list[str]
    files: list[str]


class InstallError(Exception):
    """The bundle cannot be installed. The message names the cause and the fix."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    folder = parser.parse_args().folder.resolve()
    try:
        install(folder)
    except (InstallError, OSError, subprocess.TimeoutExpired) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def install(folder: Path) -> None:
    manifest = check_files()
    target = check_target(manifest)
    node = check_node(manifest)
    existed = folder.exists()
    if existed and (not folder.is_dir() or any(folder.iterdir())):
        raise InstallError(f"{folder} is in use. Name a new or empty folder.")
    try:
        commands = install_packages(manifest, target, node, folder)
        for server in manifest["servers"]:
            install_server(manifest, target, server, folder)
        for engine, command in commands.items():
            self_test(manifest, engine, command)
        write_client_settings(manifest, commands, folder)
    except BaseException:
        # It was empty, so all that is in it is ours.
        for entry in folder.glob("*"):
            remove = shutil.rmtree if entry.is_dir() and not entry.is_symlink() else os.remove
            remove(entry)
        if not existed and folder.exists():
            folder.rmdir()
        raise
    say(f"Installed {manifest['name']} {manifest['version']} in {folder}")
    say(f"Put {scripts_of(folder)} on PATH, then run `{manifest['command']} doctor`.")
    say(f"Settings for an MCP client are in {folder / 'mcp.json'}")
    for need in manifest["to_provide"]:
        say(f"Not in this bundle: {need}")


def check_files() -> Manifest:
    """Checks the files against their hashes, and returns the manifest.

    Files that are not listed are ignored, and none of them is ever installed.
    """
    if not (BUNDLE / SUMS).is_file():
        raise InstallError(f"{SUMS} is missing. {UNPACK_AGAIN}")
    lines = (BUNDLE / SUMS).read_text("utf-8-sig", errors="replace").splitlines()
    sums = {line[66:]: line[:64].lower() for line in lines if line.strip()}
    damage = []
    for name, digest in sums.items():
        if not (BUNDLE / name).is_file():
            damage.append(f"{name} is missing.")
        elif hashlib.sha256((BUNDLE / name).read_bytes()).hexdigest() != digest:
            damage.append(f"{name} has changed.")
    if damage:
        raise InstallError("\n  ".join(["The bundle is damaged:", *damage, UNPACK_AGAIN]))
    if MANIFEST not in sums:
        raise InstallError(f"{SUMS} does not list {MANIFEST}. {UNPACK_AGAIN}")
    manifest: Manifest = json.loads((BUNDLE / MANIFEST).read_bytes())
    unlisted = [name for name in manifest["files"] if name not in sums]
    if unlisted:
        raise InstallError(f"{SUMS} does not list {', '.join(unlisted)}. {UNPACK_AGAIN}")
    say(f"Checked {len(sums)} files.")
    return manifest


def this_platform() -> str:
    built_for = sysconfig.get_platform()
    if built_for.startswith("macosx"):  # One Python may be built for both processors.
        return f"macos-{platform.machine()}"
    return "windows-x86_64" if built_for == "win-amd64" else built_for


def this_python() -> str:
    return sysconfig.get_python_version()


def check_target(manifest: Manifest) -> str:
    target = f"{this_platform()}-py{this_python()}"
    if target not in manifest["pip_by_target"]:
        raise InstallError(
            f"This is {target}, and the bundle is for {', '.join(manifest['pip_by_target'])}. "
            "Run install.py with such a Python, or ask for a bundle made with "
            f"`--platform {this_platform()} --python {this_python()}`."
        )
    return target


def check_node(manifest: Manifest) -> "str | None":
    """Node's path, or None: the wheel is still of use without it, unless a server needs Node."""
    node = shutil.which("node")
    if node and shutil.which("npm"):
        version = run([node, "--version"], BUNDLE, "Node does not start.")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_NODE:
            return os.path.abspath(node)
    lacking = "Node 20.19 or newer and npm are not on PATH"
    for server in manifest["servers"]:
        if server["registry"] == "npm":
            raise InstallError(f"{lacking}. Install them: {server['package']} runs on Node.")
    say(f"{lacking}, so only the Python package is installed.")
    return None


def install_packages(
    manifest: Manifest, target: str, node: "str | None", folder: Path
) -> dict[str, list[str]]:
    """Installs the packages, and returns the command of each."""
    say("Installing the Python package.")
    install_wheels(manifest["pip_by_target"][target], f"requirements/{target}.txt", folder)
    commands = {"Python": [program(scripts_of(folder), manifest["command"])]}
    if node:
        say("Installing the Node package.")
        project = folder / "node"
        project.mkdir()
        (project / "package.json").write_text('{"private": true}\n', "utf-8")
        tarballs = manifest["tarballs"]
        install_tarballs(["install", *(f"file:{name}" for name in tarballs)], tarballs, project)
        commands["Node"] = [node, str(project / "node_modules" / manifest["npm"] / "command.cjs")]
    return commands


def install_server(manifest: Manifest, target: str, server: Server, folder: Path) -> None:
    say(f"Installing the MCP server {server['package']}.")
    source, home = server["folder"], folder / server["folder"]
    if server["registry"] == "pypi":
        install_wheels(manifest["pip_by_target"][target], f"{source}/{target}.txt", home)
        scripts = scripts_of(home)
    else:
        lock = json.loads((BUNDLE / source / "package-lock.json").read_bytes())
        places = [each["resolved"] for each in lock["packages"].values() if "resolved" in each]
        files = [place.removeprefix("file:") for place in places]
        home.mkdir(parents=True)
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(BUNDLE / source / name, home / name)
        install_tarballs(["ci"], files, home)
        scripts = home / "node_modules" / ".bin"
    for command in server["commands"]:
        expose(Path(program(scripts, command)), scripts_of(folder))


def install_wheels(pip: str, requirements: str, home: Path) -> None:
    try:
        venv.create(home, symlinks=not WINDOWS)
    except ValueError as error:
        raise InstallError(f"{error} Name another folder.") from None
    # pip runs from its wheel. Bytecode is left to the first import, as in the self-test.
    command = [program(scripts_of(home), "python"), "-I", f"{pip}/pip", "install", "--quiet"]
    command += ["--no-index", "--no-cache-dir", "--disable-pip-version-check", "--require-hashes"]
    command += [
        "--no-compile",
        "--find-links=wheels",
        "--find-links=dist",
        "--find-links=dist/engine",
    ]
    failure = "The wheels could not be installed. README.md says which systems they are for."
    run([*command, "--requirement", requirements], BUNDLE, failure)


def install_tarballs(arguments: list[str], tarballs: list[str], project: Path) -> None:
    """Runs npm on copies of the tarballs, so that the project does not depend on the bundle."""
    for name in tarballs:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUNDLE / name, project / name)
    with tempfile.TemporaryDirectory() as cache:
        command = [str(shutil.which("npm")), *arguments, "--offline", f"--cache={cache}"]
        command += ["--ignore-scripts", "--no-global", "--package-lock", "--bin-links"]
        command += ["--include=optional", "--no-audit", "--no-fund", "--no-update-notifier"]
        run(command, project, "The npm packages could not be installed.")


def expose(command: Path, scripts: Path) -> None:
    """Puts a server's command beside the workflow's, so that one entry on PATH finds both."""
    exposed, relative = scripts / command.name, os.path.relpath(command, scripts)
    exposed.unlink(missing_ok=True)
    if not WINDOWS:
        exposed.symlink_to(relative)
    elif command.suffix.lower() == ".exe":  # It names its interpreter by the whole path.
        shutil.copyfile(command, exposed)
    else:
        exposed.write_text(f'@"%~dp0{relative}" %*\n', "utf-8")


def self_test(manifest: Manifest, engine: str, command: list[str]) -> None:
    failure = f"The {engine} package failed its self-test, so the installation was removed."
    for journal in manifest["journals"]:
        recorded = json.loads((BUNDLE / journal).read_bytes().splitlines()[-1])
        # A run that is meant to stop does not exit with 0.
        printed = run([*command, "replay", journal, "--json"], BUNDLE, failure, any_result=True)
        replayed = json.loads(printed)
        for key in ("stop_reason", "trace_digest"):
            if replayed[key] != recorded[key]:
                difference = f"its {key} is {replayed[key]}, not {recorded[key]}"
                raise InstallError(f"{failure} On {journal}, {difference}.")
    if "result" not in greet_server(command):
        raise InstallError(f"{failure} Its MCP server does not answer.")
    count = len(manifest["journals"])
    say(f"The {engine} package replayed {count} of {count} journals, and answers over MCP.")
    # A replay runs no code, since the journal has its results.
    if languages := manifest["interpreters"]:
        printed = run([*command, "doctor", "--code", "--json"], BUNDLE, failure, any_result=True)
        for finding in json.loads(printed)["findings"]:
            if finding["status"] != "ok":
                raise InstallError(f"{failure} {finding['message']}")
        say(f"The {engine} package can run code in {' and '.join(languages)}.")


def greet_server(command: list[str]) -> dict[str, Any]:
    """Starts the package's MCP server, and returns its answer to `initialize`.

    This tests the MCP library, which has most of the compiled code and which no replay loads.
    """
    client = {"name": SCRIPT, "version": str(FORMAT)}
    greeting = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": greeting}
    with subprocess.Popen(
        [*command, "mcp"], env=environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        assert server.stdin and server.stdout
        watchdog = threading.Timer(TIMEOUT_SECONDS, server.kill)
        watchdog.daemon = True
        watchdog.start()
        server.stdin.write(json.dumps(request).encode() + b"\n")
        server.stdin.flush()
        return dict(json.loads(server.stdout.readline() or "{}"))


def write_client_settings(manifest: Manifest, commands: dict[str, list[str]], folder: Path) -> None:
    path = os.pathsep.join([str(scripts_of(folder)), *os.get_exec_path()])
    variables = {"PATH": path, **dict.fromkeys(manifest["required_variables"], "")}
    names = {"Python": manifest["command"], "Node": manifest["command"] + "-node"}
    servers = {
        names[engine]: {"command": command[0], "args": [*command[1:], "mcp"], "env": variables}
        for engine, command in commands.items()
    }
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}, indent=2) + "\n", "utf-8")


def scripts_of(home: Path) -> Path:
    return home / ("Scripts" if WINDOWS else "bin")


def program(scripts: Path, name: str) -> str:
    endings = (".exe", ".cmd") if WINDOWS else ("",)
    for ending in endings:
        if (scripts / (name + ending)).is_file():
            return str(scripts / (name + ending))
    raise InstallError(f"The command {name} was not installed in {scripts}.")


def environment() -> dict[str, str]:
    kept = (name for name in os.environ if not name.upper().startswith(HIDDEN_VARIABLES))
    return {**{name: os.environ[name] for name in kept}, "PIP_CONFIG_FILE": os.devnull}


def run(command: list[str], folder: Path, failure: str, *, any_result: bool = False) -> str:
    """What the command prints. With `any_result`, that and not its exit code shows success."""
    finished = subprocess.run(
        command,
        cwd=folder,
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
    )
    succeeded = bool(finished.stdout) if any_result else finished.returncode == 0
    if not succeeded:
        raise InstallError(f"{failure}\n{finished.stderr.strip()}")
    return finished.stdout


def say(line: str) -> None:
    """Prints in any console's encoding, and at once, since slow work usually follows."""
    encoding = sys.stdout.encoding
    print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)


if __name__ == "__main__":
    sys.exit(main())
