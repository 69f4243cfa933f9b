"""Plants one-line divergences in a copy of the tree, and counts those that the tests catch."""

import argparse
import functools
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).parents[1]))

from drift.plants import PLANTS

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ("compiler/src", "python-runtime/src", "gateway/src")
# The default tests, less this task's own. Those read the source, and so would notice any plant.
EVERY_TEST = ("--ignore=tests/drift",)


def main():
    known = {plant.name: plant for plant in PLANTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every plant")
    parser.add_argument("--quick", action="store_true", help="try only each one's likeliest test")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in known]:
        parser.error(f"There is no plant {unknown[0]}. The plants are: {', '.join(known)}.")
    plants = [known[name] for name in arguments.names or known]
    caught = 0
    with tempfile.TemporaryDirectory(prefix="twincast-drift-") as scratch:
        tree = copy_tree(Path(scratch).resolve() / "tree")
        for plant in plants:
            planted_text(tree, plant)
        require_baseline(tree, tuple(sorted({plant.likeliest for plant in plants})))
        for plant in plants:
            catcher = catch(tree, plant, arguments.quick)
            caught += catcher is not None
            print(f"{plant.name:26} {plant.file:34} {catcher or 'SURVIVED'}", flush=True)
    print(f"\nCaught {caught} of {len(plants)} in {sum(os.times()[:4]):.0f} CPU-seconds.")
    return 0 if caught == len(plants) else 1


def copy_tree(tree):
    """The files as they are now, committed or not."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").split("\0"):
        if (ROOT / name).is_file():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, tree / name)
    # Not links: the engine's build would follow them, and miss those paths in the package lock.
    for built in ("node-runtime/node_modules", "interpreters/dist"):
        shutil.copytree(ROOT / built, tree / built, symlinks=True)
    return tree


def catch(tree, plant, quick):
    """The first test that fails with the plant in place, or None."""
    with planted(tree, plant):
        catcher = first_failure(tree, [plant.likeliest])
    if catcher or quick:
        return catcher
    require_baseline(tree, EVERY_TEST)
    with planted(tree, plant):
        return first_failure(tree, EVERY_TEST)


@functools.cache
def require_baseline(tree, tests):
    if failure := first_failure(tree, tests):
        sys.exit(f"{failure} fails with nothing planted. Mend that first.")


def planted_text(tree, plant):
    text = (tree / plant.path).read_text(encoding="utf-8")
    if (count := text.count(plant.before)) != 1:
        sys.exit(
            f"The plant {plant.name} applies {count} times to {plant.path}, and not once. "
            "Bring it up to date in tests/drift/plants.py."
        )
    return text.replace(plant.before, plant.after)


@contextmanager
def planted(tree, plant):
    file = tree / plant.path
    original = file.read_bytes()
    replace_source(file, planted_text(tree, plant).encode())
    try:
        yield
    finally:
        replace_source(file, original)


def replace_source(file, content):
    """Python would take the old bytecode for an edit of the same size within the same second."""
    file.write_bytes(content)
    if file.suffix == ".py":
        compile(content, file, "exec")
        for bytecode in file.parent.glob(f"__pycache__/{file.stem}.*"):
            bytecode.unlink()


def first_failure(tree, tests):
    """Only a test that ran and failed counts. A failure to build, collect or set up ends the task.

    `tests/conftest.py` builds the copy's Node engine, and PYTHONPATH puts its Python first.
    """
    report = tree.parent / "junit.xml"
    report.unlink(missing_ok=True)
    search_path = os.pathsep.join(str(tree / source) for source in SOURCES)
    finished = subprocess.run(
        [sys.executable, "-m", "pytest", "-xq", "--tb=line", f"--junit-xml={report}", *tests],
        cwd=tree,
        env=os.environ | {"PYTHONPATH": search_path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    if finished.returncode == 0:
        return None
    failed = ElementTree.parse(report).find(".//testcase[failure]") if report.exists() else None
    if failed is None:
        sys.exit(f"{finished.stdout}\nThe tests could not run, which is not a catch.")
    return f"{failed.get('classname')}::{failed.get('name')}"


if __name__ == "__main__":
    sys.exit(main())
