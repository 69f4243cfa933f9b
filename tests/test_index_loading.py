"""A package starts without reading its index, and reads it for the first search."""

import json
import subprocess
from pathlib import Path

import pytest

from twincast.snapshot import load_snapshot
from twincast_runtime.snapshot import Snapshot

ROOT = Path(__file__).parents[1]
IN_NODE = """
const [source, path, key] = process.argv.slice(1);
const options = { entryPoints: [source], bundle: true, platform: "node", write: false };
const [bundle] = require("esbuild").buildSync(options).outputFiles;
const engine = {};
new Function("module", "require", bundle.text)(engine, require);
const snapshot = engine.exports.Snapshot.open(path, "");
console.log(JSON.stringify([snapshot.spec.name, snapshot.corpus(key)]));
"""


def in_python(path, key):
    snapshot = Snapshot.open(path, "")
    return [snapshot.spec["name"], snapshot.corpus(key)]


def in_node(path, key):
    command = ["node", "-e", IN_NODE, "src/snapshot.ts", path, key]
    return json.loads(subprocess.check_output(command, cwd=ROOT / "node-runtime"))


@pytest.fixture(scope="module")
def frozen():
    return load_snapshot(ROOT / "shared-fixtures/workflows/retrieval")


@pytest.mark.parametrize("opened", [in_python, in_node])
@pytest.mark.parametrize(
    ("change", "is_found"),
    [
        pytest.param(lambda text: " " * 200_000 + text, True, id="long"),
        pytest.param(lambda text: json.dumps(json.loads(text)), True, id="on one line"),
        pytest.param(lambda text: text[:-100], False, id="cut inside the index"),
    ],
)
def test_starting_does_not_depend_on_the_index(tmp_path, frozen, opened, change, is_found):
    [(key, corpus)] = frozen.spec["corpora"].items()
    (tmp_path / "spec.json").write_bytes(change(frozen.text).encode())
    assert opened(tmp_path / "spec.json", key) == ["retrieval", corpus if is_found else None]
