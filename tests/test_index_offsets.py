"""A package reads of a large index only what a search needs, and refuses what has changed."""

import json
import random
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from support.corpora import corpus_of, freeze, random_records, random_text

from twincast.emit.build import build
from twincast.freeze.tools.rag.corpus import writing
from twincast.snapshot import load_snapshot
from twincast_runtime.offsets import checksum
from twincast_runtime.snapshot import Snapshot
from twincast_runtime.values.corpus import IndexUnreadable, WholeIndex, search_corpus
from twincast_runtime.values.work import finish

NODE_RUNTIME = Path(__file__).parents[1] / "node-runtime"
IN_NODE = """
const contents = `
  export { Snapshot } from "./snapshot.ts";
  export { IndexUnreadable, searchCorpus } from "./values/corpus.ts";
  export { finish } from "./values/work.ts";`;
const stdin = { contents, resolveDir: "src" };
const options = { stdin, bundle: true, platform: "node", write: false };
const [bundle] = require("esbuild").buildSync(options).outputFiles;
const engine = {};
new Function("module", "require", bundle.text)(engine, require);
const { Snapshot, IndexUnreadable, searchCorpus, finish } = engine.exports;
const searches = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(searches.map(([path, key, query, topK]) => {
  try {
    return finish(searchCorpus(Snapshot.open(path, "").index(key), query, topK));
  } catch (error) {
    if (error instanceof IndexUnreadable) return "unreadable";
    throw error;
  }
})));
"""
WORKFLOW = """\
twincast: 1
name: archive
version: 1.0.0
tools:
  find: {rag: {files: docs.jsonl, top_k: 1}}
graph:
  nodes:
    hits: {tool: find, with: {query: "{{ input }}"}}
  output: "{{ hits | json }}"
"""
APPLICATION = """
require("archive").run(process.argv[2]).then((result) => console.log(JSON.stringify(result)));
"""


def in_python(searches):
    def search(path, key, query, top_k):
        try:
            return finish(search_corpus(Snapshot.open(path, "").index(key), query, top_k))
        except IndexUnreadable:
            return "unreadable"

    return [search(*each) for each in searches]


def in_node(searches):
    given = json.dumps(searches).encode()
    return json.loads(
        subprocess.check_output(["node", "-e", IN_NODE], input=given, cwd=NODE_RUNTIME)
    )


def saved(folder, content, offsets):
    folder.mkdir()
    (folder / "spec.json").write_bytes(content)
    if offsets is not None:
        (folder / "spec.json.offsets").write_bytes(offsets)
    return str(folder / "spec.json")


@pytest.fixture(scope="module")
def snapshots(tmp_path_factory):
    """Two snapshots of other passages, whose blocks are so short that many terms begin one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "BLOCK_CHARACTERS", 300)
        patch.setattr("twincast.snapshot.WHOLE_BYTES", 0)
        records = (random_records(random.Random(seed), 150) for seed in (1, 2))
        return [freeze(tmp_path_factory.mktemp("any"), {"docs/a.jsonl": each}) for each in records]


@pytest.mark.parametrize("engine", [in_python, in_node])
def test_a_search_by_offset_finds_what_one_of_the_whole_index_does(tmp_path, snapshots, engine):
    frozen, chance = snapshots[0], random.Random(3)
    [(key, corpus)] = frozen.spec["corpora"].items()
    # Without its last brace the file cannot be read whole.
    path = saved(tmp_path / "cut", frozen.content[:-2], frozen.offsets)
    queries = [(random_text(chance, chance.randint(0, 6)), chance.randint(1, 9)) for _ in range(60)]
    terms = list(corpus["postings"])
    queries += [(" ".join(terms[start::5]), 1000) for start in range(5)]
    expected = [finish(search_corpus(WholeIndex(corpus), *query)) for query in queries]
    assert sum(map(bool, expected)) > len(queries) / 2
    assert engine([(path, key, *query) for query in queries]) == expected


@pytest.mark.parametrize("engine", [in_python, in_node])
def test_what_is_damaged_or_swapped_is_refused(tmp_path, snapshots, engine):
    frozen, other = snapshots
    [key], content, offsets = frozen.sources, frozen.content, frozen.offsets
    hits = finish(search_corpus(WholeIndex(corpus_of(frozen)), "constructor", 1))
    later = b'{"format":2}\n'
    refused = {
        "a passage": (content.replace(b" constructor", b" Constructor"), offsets),
        "a term": (content.replace(b'"constructor":', b'"constructer":'), offsets),
        "a rule": (content.replace(b'"scale":1000', b'"scale":2000'), offsets),
        "cut short": (content[: len(content) // 2], offsets),
        "the offsets": (content, offsets.replace(b'"firsts":[0,', b'"firsts":[1,')),
        "empty offsets": (content, b""),
        "other offsets": (content, other.offsets),
        "other snapshot": (other.content, offsets),
        "other package": (other.content, other.offsets),
    }
    read_whole = {
        "no offsets": (content, None),
        "a later format": (content, f"{checksum(later)}\n".encode() + later),
    }
    cases = refused | read_whole
    found = engine(
        [(saved(tmp_path / name, *cases[name]), key, "constructor", 1) for name in cases]
    )
    expected = dict.fromkeys(refused, "unreadable") | dict.fromkeys(read_whole, hits)
    assert dict(zip(cases, found, strict=True)) == expected


def test_packages_search_by_offset_and_a_bundle_without_any_file(tmp_path):
    texts = [
        "The zeppelin leaves.",
        *(f"Filler {number} " * 90 for number in range(300)),
        "A kite.",
    ]
    (tmp_path / "docs.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    (tmp_path / "workflow.yaml").write_text(WORKFLOW)
    (tmp_path / "app.cjs").write_text(APPLICATION)
    release = build(load_snapshot(tmp_path), tmp_path / "dist")
    with zipfile.ZipFile(release.wheel) as wheel, tarfile.open(release.tarball) as tarball:
        wheel.extractall(tmp_path)
        tarball.extractall(tmp_path / "node_modules", filter="data")
    package = (tmp_path / "node_modules/package").rename(tmp_path / "node_modules/archive")
    assert "spec.json.offsets" in json.loads((package / "package.json").read_bytes())["files"]
    options = {"entryPoints": [str(tmp_path / "app.cjs")], "outfile": str(tmp_path / "bundle.cjs")}
    options |= {"bundle": True, "platform": "node"}
    bundling = f"require('esbuild').buildSync({json.dumps(options)})"
    subprocess.run(["node", "-e", bundling], cwd=NODE_RUNTIME, check=True)
    for spec in (package / "spec.json", tmp_path / "archive/spec.json"):
        spec.write_bytes(spec.read_bytes().replace(b'"A kite."', b"'A kite.'"))

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    for command in (
        [sys.executable, "-m", "archive", "run", "--json"],
        ["node", package / "command.cjs", "run", "--json"],
        ["node", "app.cjs"],
    ):
        assert "The zeppelin leaves." in run(*command, "zeppelin")
        assert "The package's index is damaged" in run(*command, "kite")
    shutil.rmtree(tmp_path / "node_modules")
    assert "A kite." in run("node", "bundle.cjs", "kite")
