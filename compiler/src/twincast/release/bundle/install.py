"""Checks this bundle, installs it into a new virtual environment with no network, and tests it."""

# This file is copied into every bundle, and runs there on the standard library alone. It is one
# file because it imports nothing from its own folder, where anyone may have put a module.
# Its syntax is that of Python 3.6, so that an old system's `python3` gets as far as the message.

import sys

OLDEST_PYTHON = (3, 11)
if sys.version_info < OLDEST_PYTHON:
    sys.exit("error: This Python is older than 3.11. Run install.py with one that README.md lists.")

if __name__ == "__main__":
    # Python has put this folder first on the path, and PYTHONPATH may name it again.
    del sys.path[: 0 if sys.flags.safe_path else 1]
    import os

    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]

# ruff: noqa: E402
import argparse
import hashlib
import json
import os
import platform
import re
import shutil
import stat
import subprocess
import sysconfig
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, NotRequired, TypedDict, get_origin

FORMAT = 1
SCRIPT, MANIFEST, SUMS = "install.py", "bundle.json", "SHA256SUMS"
DIST, WHEELS, GATEWAY = "dist", "wheels", "gateway"
RECORD, INVENTORY = "record", "record/installed.json"

HERE = Path(__file__).resolve().parent
WINDOWS = sys.platform == "win32"
OLDEST_NODE = (20, 19)
TIMEOUT_SECONDS = 900
MOST_NAMED = 50
LARGEST_BUNDLE = 2**31

# A machine's own settings could name an index, or another place to install to.
HIDDEN_VARIABLES = ("NODE_OPTIONS", "NODE_PATH", "NPM_CONFIG_", "PIP_", "PYTHON")
# A file manager leaves these wherever it has looked, and nothing runs them.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
PIN = re.compile(r"([a-z0-9]+(?:-[a-z0-9]+)*)==(\S+) --hash=sha256:([0-9a-f]{64})")
UNPACK_AGAIN = "Unpack the zip into a new, empty folder, or have it sent again."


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
    interpreters: NotRequired[list[str]]
    gateway: NotRequired[bool]
    files: list[str]


class Bundle(NamedTuple):
    """A folder whose files have the hashes in `sums`."""

    folder: Path
    manifest: Manifest
    sums: dict[str, str]


class InstallError(Exception):
    """The installation or the audit has failed. The message names the cause and the fix."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument(
        "--check", action="store_true", help="audit an installed DIR instead, and change nothing"
    )
    arguments = parser.parse_args()
    try:
        (audit if arguments.check else install)(arguments.folder.resolve())
    except (InstallError, OSError, subprocess.TimeoutExpired) as error:
        outcome = "" if arguments.check else "\nNothing was installed."
        print(f"error: {error}{outcome}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def install(folder: Path) -> None:
    # All that is installed or run comes from a private copy of the bytes that were hashed.
    with tempfile.TemporaryDirectory(prefix="twincast-", ignore_cleanup_errors=True) as private:
        bundle = check_files(HERE, copy_to=Path(private), skip=folder)
        manifest = bundle.manifest
        say(f"Checked {len(bundle.sums)} files.")
        target = check_target(manifest)
        node = check_node(bundle)
        existed = folder.exists()
        if existed and (not folder.is_dir() or any(folder.iterdir())):
            raise InstallError(f"{folder} is in use. Name a new or empty folder.")
        check_records(bundle)
        try:
            fill(folder, bundle, target, node)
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
    say(f"For a later --check, keep the record's SHA-256 elsewhere: {sha256(folder / INVENTORY)}")
    for need in manifest["to_provide"]:
        say(f"Not in this bundle: {need}")


def fill(folder: Path, bundle: Bundle, target: str, node: "str | None") -> None:
    commands = install_packages(bundle, target, node, folder)
    for server in bundle.manifest["servers"]:
        install_server(bundle, target, server, folder)
    if bundle.manifest.get("gateway"):
        install_gateway(bundle, target, folder)
    for engine, command in commands.items():
        self_test(bundle, engine, command)
    write_client_settings(bundle.manifest, commands, folder)
    write_record(bundle, folder)


# Checking the bundle


def check_files(
    folder: Path, *, copy_to: "Path | None" = None, skip: "Path | None" = None
) -> Bundle:
    """Refuses a folder unless it has exactly the listed files. `skip` may lie inside it."""
    if not (folder / SUMS).is_file():
        raise InstallError(f"{SUMS} is missing. {UNPACK_AGAIN}")
    lines = (folder / SUMS).read_text("utf-8-sig", errors="replace").splitlines()
    sums = {line[66:]: line[:64].lower() for line in lines if line.strip()}
    found = {}
    for name in files_in(folder, skip):
        path = folder / name
        if name in sums and copy_to and is_plain(path):
            (copy_to / name).parent.mkdir(parents=True, exist_ok=True)
            path = Path(shutil.copyfile(path, copy_to / name))
        if name != SUMS:
            found[name] = fingerprint(path) if name in sums else ""
    refuse(f"The bundle is not as {SUMS} lists it:", differences(sums, found), UNPACK_AGAIN)
    folder = copy_to or folder
    if MANIFEST not in sums:
        raise InstallError(f"{SUMS} does not list {MANIFEST}. {UNPACK_AGAIN}")
    if (stated := read_json(folder / MANIFEST, {"format": int})["format"]) != FORMAT:
        raise InstallError(f"{MANIFEST} has format {stated}. Upgrade twincast.")
    kinds = {name: Manifest.__annotations__[name] for name in Manifest.__required_keys__}
    manifest = read_json(folder / MANIFEST, kinds)
    unlike = sorted({*manifest["files"], MANIFEST}.symmetric_difference(sums))
    refuse(f"{SUMS} and {MANIFEST} do not both list:", unlike, UNPACK_AGAIN)
    return Bundle(folder, manifest, sums)


def check_records(bundle: Bundle) -> None:
    """Refuses packages that are not those which were built, verified and, if so, signed."""
    dist, manifest = bundle.folder / DIST, bundle.manifest
    release = read_json(dist / "release.json", {"hashes": dict, "spec_digest": str})
    verification = read_json(dist / "verification.json", {"files": dict, "spec_digest": str})
    held = {
        name.removeprefix(f"{DIST}/"): f"sha256:{digest}"
        for name, digest in bundle.sums.items()
        if name.startswith(f"{DIST}/")
    }
    records = {"release.json": release["hashes"], "verification.json": verification["files"]}
    if "statement.json" in held:
        subjects = read_json(dist / "statement.json", {"subject": list})["subject"]
        try:
            signed = {each["name"]: f"sha256:{each['digest']['sha256']}" for each in subjects}
        except (LookupError, TypeError):
            raise InstallError(f"statement.json is damaged. {UNPACK_AGAIN}") from None
        records["statement.json"] = signed
    packages = [name for name in held if name.endswith((".whl", ".tgz"))]
    problems = [
        f"{DIST}/{name} is not the file that {record} describes."
        for record, hashes in records.items()
        for name in dict.fromkeys([*hashes, *packages])
        if held.get(name) != hashes.get(name)
    ]
    problems += [
        f"{name} is not a package of this release."
        for name in manifest["tarballs"]
        if name not in (f"{DIST}/{each}" for each in packages)
    ]
    for target in manifest["pip_by_target"]:
        problems += check_requirements(bundle, target, verification.get("dependencies") or {})
    if len({each["spec_digest"] for each in (manifest, release, verification)}) > 1:
        problems.append(f"{MANIFEST}, release.json and verification.json name other snapshots.")
    if verification.get("ok") is not True:
        problems.append("verification.json says that the packages failed.")
    refuse("The bundle contradicts its own records:", problems, "Ask its sender for a new one.")


def check_requirements(bundle: Bundle, target: str, verified: dict[str, str]) -> list[str]:
    """pip installs what this list names, so it must name the wheels in dist/ and no stand-ins."""
    listing = requirements_of(target)
    lines = (bundle.folder / listing).read_text("utf-8", errors="replace").splitlines()
    pins = [pin.groups() for pin in map(PIN.fullmatch, lines) if pin]
    if len({name for name, _, _ in pins}) < len(lines):
        return [f"{listing} does not give each package one version and one hash."]
    listed = {digest for _, _, digest in pins}
    own = [name for name in bundle.sums if name.startswith(f"{DIST}/") and name.endswith(".whl")]
    return [
        *(f"{listing} does not install {name}." for name in own if bundle.sums[name] not in listed),
        *(
            f"{listing} has {name} {version}, and {verified[name]} was verified."
            for name, version, _ in pins
            if verified.get(name, version) != version
        ),
    ]


def files_in(folder: Path, skip: "Path | None" = None) -> Iterator[str]:
    """The path from `folder` of all that is no folder. Links are not followed."""
    waiting = [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if path.is_dir() and not path.is_symlink():
                waiting += [] if path == skip else [path]
            elif path.name not in LITTER:
                yield path.relative_to(folder).as_posix()


def differences(expected: dict[str, str], found: dict[str, str]) -> list[str]:
    def cause(name: str) -> str:
        if name not in found:
            return "is missing"
        return "has changed" if name in expected else "is not listed"

    names = sorted(name for name in expected | found if expected.get(name) != found.get(name))
    return [f"{name if name.isprintable() else ascii(name)} {cause(name)}." for name in names]


def refuse(heading: str, problems: list[str], fix: str) -> None:
    if problems:
        rest = [f"And {len(problems) - MOST_NAMED} more."] if problems[MOST_NAMED:] else []
        raise InstallError("\n  ".join([heading, *problems[:MOST_NAMED], *rest]) + f"\n{fix}")


def is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def fingerprint(path: Path) -> str:
    if path.is_symlink():
        return f"a link to {os.readlink(path)}"
    return sha256(path) if path.is_file() else "neither a file nor a link"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_json(path: Path, members: dict[str, Any]) -> Any:
    try:
        document = json.loads(path.read_bytes())
        if all(
            isinstance(document[name], get_origin(kind) or kind) for name, kind in members.items()
        ):
            return document
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        pass
    raise InstallError(f"{path.name} is missing or damaged. {UNPACK_AGAIN}")


# Checking this machine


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


def check_node(bundle: Bundle) -> "str | None":
    """Node's path, or None: the wheel is still of use without it, unless a server needs Node."""
    node = shutil.which("node")
    if node and shutil.which("npm"):
        version = run([node, "--version"], bundle.folder, "Node does not start.")
        if tuple(map(int, re.findall(r"\d+", version)[:2])) >= OLDEST_NODE:
            return os.path.abspath(node)
    lacking = "Node 20.19 or newer and npm are not on PATH"
    for server in bundle.manifest["servers"]:
        if server["registry"] == "npm":
            raise InstallError(f"{lacking}. Install them: {server['package']} runs on Node.")
    say(f"{lacking}, so only the Python package is installed.")
    return None


# Installing


def requirements_of(target: str) -> str:
    return f"requirements/{target}.txt"


def install_packages(
    bundle: Bundle, target: str, node: "str | None", folder: Path
) -> dict[str, list[str]]:
    """Installs the packages, and returns the command of each."""
    manifest = bundle.manifest
    say("Installing the Python package.")
    install_wheels(bundle, target, requirements_of(target), folder)
    commands = {"Python": [program(scripts_of(folder), manifest["command"])]}
    if node:
        say("Installing the Node package.")
        project = folder / "node"
        project.mkdir()
        (project / "package.json").write_text('{"private": true}\n', "utf-8")
        tarballs = manifest["tarballs"]
        arguments = ["install", *(f"file:{name}" for name in tarballs)]
        install_tarballs(bundle, arguments, tarballs, project)
        commands["Node"] = [node, str(project / "node_modules" / manifest["npm"] / "command.cjs")]
    return commands


def install_server(bundle: Bundle, target: str, server: Server, folder: Path) -> None:
    say(f"Installing the MCP server {server['package']}.")
    source, home = server["folder"], folder / server["folder"]
    if server["registry"] == "pypi":
        install_wheels(bundle, target, f"{source}/{target}.txt", home)
        scripts = scripts_of(home)
    else:
        lock = json.loads((bundle.folder / source / "package-lock.json").read_bytes())
        places = [each["resolved"] for each in lock["packages"].values() if "resolved" in each]
        files = [place.removeprefix("file:") for place in places]
        home.mkdir(parents=True)
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(bundle.folder / source / name, home / name)
        install_tarballs(bundle, ["ci"], files, home)
        scripts = home / "node_modules" / ".bin"
    for command in server["commands"]:
        expose(Path(program(scripts, command)), scripts_of(folder))


def install_gateway(bundle: Bundle, target: str, folder: Path) -> None:
    say("Installing the gateway.")
    install_wheels(bundle, target, f"{GATEWAY}/{target}.txt", folder / GATEWAY)
    for command in ("twincast", "twincast-gateway"):
        path = program(scripts_of(folder / GATEWAY), command)
        run([path, "--version"], bundle.folder, f"{command} does not start.")
        expose(Path(path), scripts_of(folder))


def install_wheels(bundle: Bundle, target: str, requirements: str, home: Path) -> None:
    try:
        import venv  # Some systems leave it out, and `twincast bundle` loads this file too.

        venv.create(home, symlinks=not WINDOWS)
    except ImportError:
        raise InstallError("This Python has no `venv`. Install it, as python3-venv.") from None
    except ValueError as error:
        raise InstallError(f"{error} Name another folder.") from None
    python = [program(scripts_of(home), "python"), "-I"]
    # pip runs from its wheel.
    command = [*python, f"{bundle.manifest['pip_by_target'][target]}/pip", "install", "--quiet"]
    command += ["--no-index", "--no-cache-dir", "--disable-pip-version-check", "--require-hashes"]
    command += ["--no-compile", "--only-binary=:all:"]
    command += [f"--find-links={each}" for each in (WHEELS, DIST, f"{DIST}/engine")]
    failure = "The wheels could not be installed. README.md says which systems they are for."
    run([*command, "--requirement", requirements], bundle.folder, failure)
    # Python would otherwise write bytecode later, which an audit could not tell from a forgery.
    # A file that does not compile cannot be imported either, so the exit code says nothing.
    command = [*python, "-m", "compileall", "-qq", "-j0", "--invalidation-mode=checked-hash"]
    library = home / ("Lib" if WINDOWS else "lib")
    subprocess.run([*command, library], capture_output=True, timeout=TIMEOUT_SECONDS)


def install_tarballs(
    bundle: Bundle, arguments: list[str], tarballs: list[str], project: Path
) -> None:
    """Runs npm on copies of the tarballs, so that the project does not depend on the bundle."""
    for name in tarballs:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bundle.folder / name, project / name)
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


# Testing what was installed


def self_test(bundle: Bundle, engine: str, command: list[str]) -> None:
    manifest, source = bundle.manifest, bundle.folder
    failure = f"The {engine} package failed its self-test."
    for journal in manifest["journals"]:
        recorded = json.loads((source / journal).read_bytes().splitlines()[-1])
        # A run that is meant to stop does not exit with 0.
        printed = run([*command, "replay", journal, "--json"], source, failure, any_result=True)
        replayed = json.loads(printed)
        if replayed["spec_digest"] != manifest["spec_digest"]:
            raise InstallError(f"{failure} It runs another snapshot than {MANIFEST} names.")
        for key in ("stop_reason", "trace_digest"):
            if replayed[key] != recorded[key]:
                difference = f"its {key} is {replayed[key]}, not {recorded[key]}"
                raise InstallError(f"{failure} On {journal}, {difference}.")
    if "result" not in greet_server(command):
        raise InstallError(f"{failure} Its MCP server does not answer.")
    count = len(manifest["journals"])
    say(f"The {engine} package replayed {count} of {count} journals, and answers over MCP.")
    # A replay runs no code, since the journal has its results.
    if languages := manifest.get("interpreters"):
        printed = run([*command, "doctor", "--code", "--json"], source, failure, any_result=True)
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


# The record, and the audit


def write_record(bundle: Bundle, folder: Path) -> None:
    """Keeps all that says what was installed, and last the hash of every file in the folder."""
    for name in bundle.sums:
        if name.startswith((f"{DIST}/", "licenses/")) or "/" not in name:
            (folder / RECORD / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(bundle.folder / name, folder / RECORD / name)
    record = {"format": FORMAT, "bundle": bundle.sums, "files": inventory_of(folder)}
    (folder / INVENTORY).write_text(json.dumps(record, indent=1) + "\n", "utf-8")


def audit(folder: Path) -> None:
    """Reads the folder, and runs nothing in it."""
    if not (folder / INVENTORY).is_file():
        raise InstallError(
            f"{folder} has no {INVENTORY}. Name a folder that this installer has filled."
        )
    record = read_json(folder / INVENTORY, {"bundle": dict, "files": dict})
    again = "Install the bundle into a new folder, and find out who changed this one."
    changes = differences(record["files"], inventory_of(folder))
    refuse(f"{folder} is not as it was installed:", changes, again)
    if (HERE / SUMS).exists() and check_files(HERE, skip=folder).sums != record["bundle"]:
        raise InstallError(f"{folder} was installed from another bundle than this one.")
    manifest = read_json(folder / RECORD / MANIFEST, {"name": str, "version": str})
    say(f"{folder} holds {manifest['name']} {manifest['version']}, {manifest['spec_digest']}")
    say(f"All {len(record['files'])} files are as its record lists them, and there is no other.")
    say(f"The record's SHA-256 must be the one that was kept: {sha256(folder / INVENTORY)}")


def inventory_of(folder: Path) -> dict[str, str]:
    """An operator may let others read the files, so only the modes that give power are noted."""
    inventory = {}
    for name in files_in(folder):
        power = (folder / name).lstat().st_mode & (stat.S_ISUID | stat.S_ISGID | stat.S_IWOTH)
        inventory[name] = fingerprint(folder / name) + (f", mode {power:o}" if power else "")
    inventory.pop(INVENTORY, None)
    return inventory


# Programs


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
