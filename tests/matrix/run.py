"""The shared scenarios on every supported Python and Node: `./noxw -s matrix [-- WORKFLOW ...]`.

Each workflow is built once. Its packages are installed onto each pair of interpreters and verified,
and every trace digest that an interpreter gives is held against the one in `expected.json`.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

# Modules are imported from tests/, as under pytest.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from rich.console import Console
from services.programs import SetupError, install_program
from support.golden import read_golden, shared_workflows

from twincast.emit.build import build
from twincast.snapshot import load_snapshot
from twincast.verify.report.table import print_report
from twincast.verify.run.environments.install import install
from twincast.verify.run.environments.installers import InstallError
from twincast.verify.run.environments.interpreters import find_node, find_python
from twincast.verify.run.runner import verify_installed
from twincast.verify.scenario.load import load_scenarios
from twincast_runtime.errors import UsageError

# Neither engine calls the other, so three pairs say as much as all nine would.
PAIRS = (("3.11", "20"), ("3.12", "22"), ("3.13", "24"))


def main():
    folders = {folder.name: folder for folder in shared_workflows()}
    parser = argparse.ArgumentParser(description="Run the shared scenarios on six interpreters.")
    parser.add_argument("names", nargs="*", metavar="WORKFLOW", help=", ".join(folders))
    names = parser.parse_args().names or list(folders)
    for name in names:
        if name not in folders:
            parser.error(f"there is no shared workflow {name}; choose from {', '.join(folders)}")

    pairs = [(python_for(python), node_for(node)) for python, node in PAIRS]
    tally = Counter()
    failed = [name for name in names if not passes(folders[name], pairs, tally)]

    print()
    for interpreter in sorted({interpreter for interpreter, _ in tally}):
        same, other = tally[interpreter, True], tally[interpreter, False]
        print(f"{interpreter:<16}{same} of {same + other} runs give the recorded trace digest")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


def python_for(version):
    places = [f"python{version}"]
    if pyenv := shutil.which("pyenv"):
        asked = subprocess.run([pyenv, "prefix", version], capture_output=True, text=True)
        if asked.returncode == 0:
            places.append(Path(asked.stdout.strip(), "bin", "python"))
    found = first_of(version, find_python, places)
    return found or install_program("python", f"python={version}")


def node_for(version):
    found = first_of(version, find_node, [f"node{version}", "node"])
    return found or install_program("node", f"nodejs={version}")


def first_of(version, find, places):
    for place in places:
        with suppress(UsageError):
            interpreter = find(place)
            if interpreter.version.startswith(f"{version}."):
                return interpreter.executable
    return None


def passes(folder, pairs, tally):
    """Adds each run to `tally`, under its interpreter and whether its digest is as recorded."""
    frozen = load_snapshot(folder)
    scenarios = load_scenarios(frozen.spec, folder / "scenarios")
    recorded = read_golden(folder)["scenarios"]
    passed = True
    with tempfile.TemporaryDirectory(prefix="twincast-matrix-") as scratch:
        release = build(frozen, Path(scratch, "dist"))
        files = [release.wheel, release.tarball, *release.engine_files]
        for number, (python, node) in enumerate(pairs):
            root = Path(scratch, str(number))
            installed = install(frozen.spec["package"], files, root, python=python, node=node)
            verdicts = verify_installed(frozen, installed, scenarios)
            passed &= judge(folder.name, installed.versions, verdicts, recorded, tally)
    return passed


def judge(workflow, versions, verdicts, recorded, tally):
    strays = []
    for name, outcome in runs_with_digests(verdicts, recorded):
        engine = outcome.route.split()[0]
        same = outcome.result.get("trace_digest") == recorded.get(name, {}).get("trace_digest")
        tally[f"{engine} {versions[engine]}", same] += 1
        if not same:
            strays.append(f"  {name}: {outcome.route} does not give the recorded trace digest")
    failed = [verdict for verdict in verdicts if not verdict.passed]

    word = "FAIL" if failed or strays else "ok"
    pair = f"python {versions['python']}, node {versions['node']}"
    print(f"{word:<6}{workflow:<16}{pair}", *strays, sep="\n", flush=True)
    if failed:
        print_report(Console(width=140), failed)
    return not (failed or strays)


def runs_with_digests(verdicts, recorded):
    """A run that timed out or was cancelled has no recorded digest, and a refused one has none."""
    for verdict in verdicts:
        if verdict.name in recorded and "trace_digest" not in recorded[verdict.name]:
            continue
        for outcome in verdict.others:
            if outcome.result is not None:
                yield verdict.name, outcome


if __name__ == "__main__":
    try:
        main()
    except (InstallError, SetupError, UsageError) as error:
        sys.exit(str(error))
