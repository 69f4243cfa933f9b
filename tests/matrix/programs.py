"""Generated code steps in both installed packages: `./noxw -s programs [-- --count N]`.

The programs are the nodes of one graph. It is built once and run on each supported Python and Node,
and the replies in all of the journals must be the same.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

# Modules are imported from tests/, as under pytest.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from matrix.run import PAIRS, node_for, python_for
from support.generated_programs import generate

from twincast.emit.build import build
from twincast.snapshot import load_snapshot
from twincast.verify.run.environments.install import ENGINES, install
from twincast_runtime.host.code import cache_folder

VARIABLES = {
    "TWINCAST_NOW": "2026-01-31T09:00:00Z",
    "TWINCAST_SEED": "programs",
    "TWINCAST_CACHE_DIR": cache_folder(os.environ),
}


def main():
    parser = argparse.ArgumentParser(description="Compare generated code on six interpreters.")
    parser.add_argument("--count", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    with tempfile.TemporaryDirectory(prefix="twincast-programs-") as scratch:
        replies = run_everywhere(write_workflow(seeds, Path(scratch)), Path(scratch))

    reference = next(iter(replies.values()))
    assert len(reference) == len(seeds)
    outcomes = Counter(reply.get("fault", "value") for reply in reference.values())
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    strays = []
    for host, given in replies.items():
        differing = [step for step in reference if given.get(step) != reference[step]]
        print(f"{host:<16}{len(seeds) - len(differing)} of {len(seeds)} replies are the same")
        strays += [f"{step}: {reference[step]}\n{host}: {given.get(step)}" for step in differing]
    if strays:
        sys.exit("\n".join(strays[:10]))


def write_workflow(seeds, folder):
    """A node is named after its program's seed."""
    nodes = {f"seed_{seed}": {**dict([generate(seed)]), "on_error": None} for seed in seeds}
    workflow = {
        "twincast": 1,
        "name": "programs",
        "version": "1.0.0",
        "description": "Generated programs.",
        "graph": {"nodes": nodes, "output": "done"},
    }
    (folder / "workflow.yaml").write_text(json.dumps(workflow, ensure_ascii=False), "utf-8")
    return folder


def run_everywhere(workflow, scratch):
    """The reply at each step, by host."""
    frozen = load_snapshot(workflow)
    release = build(frozen, scratch / "dist")
    files = [release.wheel, release.tarball, *release.engine_files]
    replies = {}
    for python, node in PAIRS:
        hosts = {"python": python_for(python), "node": node_for(node)}
        installed = install(frozen.spec["package"], files, scratch / node, **hosts)
        for engine in ENGINES:
            replies[f"{engine} {installed.versions[engine]}"] = run(installed, engine)
    return replies


def run(installed, engine):
    journal = installed.workdir / f"{engine}.jsonl"
    command = [*installed.command(engine), "run", "go", "--journal", journal]
    environment = installed.environment(VARIABLES)
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    records = map(json.loads, journal.read_bytes().splitlines())
    return {each["step"]: each["reply"] for each in records if each.get("kind") == "code"}


if __name__ == "__main__":
    main()
