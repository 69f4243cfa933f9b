"""How `twincast build` grows with a graph and with a corpus, and what a large corpus costs.

The first row of a table of growth is the smallest workflow of its kind. Growth is linear when a
unit above that row costs no more in the last row than in the second.

The largest corpus is then built beside SQLite's FTS5, and its packages run with and without a
search. So is a Chinese one, which has several times as many terms.
"""

import itertools
import json
import os
import pickle
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from support.corpora import corpus_of
from support.packages import installed_packages

from twincast.snapshot import load_snapshot
from twincast.verify.run.environments.install import ENGINES

from .measuring import Cost, interleave, measure, print_ratios

MEGABYTES = (0, 2, 20)
NODES = (1, 100, 1000)
# A large build takes seconds, and its CPU time varies little.
MOST_BUILD_ROUNDS = 3
NEEDLE = "The zqxjk valve opens to the left."
# A question has these words, counted from the commonest. The first are in nearly every passage.
QUESTION = (0, 2, 9, 30, 100, 300, 1000, 5000)
FTS5 = Path(__file__).with_name("contenders") / "fts5.py"

HEAD = "twincast: 1\nname: growth\nversion: 1.0.0\n"
SEARCH = """\
tools:
  find: {rag: {files: docs/*.md}}
graph:
  nodes:
    wanted: {route: {search: {at: input, minLength: 2}}}
    hits: {tool: find, with: {query: "{{ input }}"}, after: wanted.search}
    nothing: {value: no search, after: wanted.otherwise}
    answer: {first: [hits, nothing]}
  output: "{{ answer | json }}"
"""


class Language(NamedTuple):
    """Made-up words from the commonest on, what stands between them, and FTS5's tokenizers."""

    name: str
    words: list[str]
    breaks: list[str]
    tokenizers: list[str]


def latin_and_hangul() -> Language:
    chance = random.Random(1)
    letters = ["abcdefghilmnoprstu"] * 4 + [[chr(0xAC00 + 28 * step) for step in range(399)]]
    words = [
        "".join(chance.choices(chance.choice(letters), k=chance.randint(3, 7)))
        for _ in range(100_000)
    ]
    return Language("Latin and Hangul", words, [" "], ["unicode61"])


def chinese() -> Language:
    """FTS5's default takes a whole clause for one term. Only `trigram` finds a word inside it."""
    chance = random.Random(1)
    characters = [chr(0x4E00 + 4 * step) for step in range(5000)]
    odds = zipf(len(characters))
    words = [
        "".join(chance.choices(characters, cum_weights=odds, k=chance.choice([1, 2, 2, 2, 3])))
        for _ in range(100_000)
    ]
    return Language("Chinese", words, [""] * 5 + ["，"], ["unicode61", "trigram"])


def zipf(count: int) -> list[float]:
    return list(itertools.accumulate(1 / rank for rank in range(1, count + 1)))


def write_corpus(folder: Path, megabytes: int, language: Language) -> Path:
    """The frequencies of the words follow Zipf's law, as real ones do."""
    chance, words = random.Random(1), language.words
    odds = zipf(len(words))
    (folder / "docs").mkdir(parents=True)
    (folder / "docs/needle.md").write_text(NEEDLE)
    for number in range(megabytes * 10):
        content = bytearray()
        while len(content) < 100_000:
            heading, *body = chance.choices(words, cum_weights=odds, k=chance.randint(40, 200))
            breaks = chance.choices(language.breaks, k=len(body))
            text = "".join(map(str.__add__, body, breaks)).strip()
            content += f"## {heading}\n\n{text}.\n\n".encode()
        (folder / f"docs/{number}.md").write_bytes(content)
    (folder / "workflow.yaml").write_text(HEAD + SEARCH)
    return folder


def write_graph(folder: Path, nodes: int) -> Path:
    """One chain of tool nodes, written last node first, so that the compiler must order it."""
    names = ["input", *(f"n{number}" for number in range(nodes))]
    chain = {
        name: {"tool": "step", "with": {"id": f"{{{{ {before} }}}}"}}
        for before, name in reversed(list(itertools.pairwise(names)))
    }
    tools = {"step": {"args": {"id": "string"}, "http": {"url": "${API_URL}/steps"}}}
    graph = {"nodes": chain, "output": f"{{{{ {names[-1]} }}}}"}
    folder.mkdir()
    text = f"{HEAD}tools: {json.dumps(tools)}\ngraph: {json.dumps(graph, indent=1)}\n"
    (folder / "workflow.yaml").write_text(text)
    return folder


def build(folder: Path) -> Cost:
    shutil.rmtree(folder / "dist", ignore_errors=True)
    return measure([sys.executable, "-m", "twincast", "build", str(folder)], os.environ, folder)[1]


def print_builds(folders: Mapping[int, Path], unit: str, rounds: int) -> None:
    print(f"twincast build, by {unit}", flush=True)
    contenders = {f"{size} {unit}": partial(build, folder) for size, folder in folders.items()}
    costs = interleave(contenders, min(rounds, MOST_BUILD_ROUNDS))
    print_ratios(costs, floor=list(costs)[1])
    (least, base), *larger = zip(folders, costs.values(), strict=True)
    for size, cost in larger:
        cpu = (cost.cpu_ms - base.cpu_ms) / (size - least)
        peak = (cost.peak_mib - base.peak_mib) / (size - least)
        print(f"  a unit at {size} {unit}: {cpu:.2f} ms of CPU, {peak:.3f} MiB")


def index_with_fts5(passages: Path, tokenizer: str) -> Cost:
    command = [sys.executable, "-I", "-S", str(FTS5), str(passages), tokenizer]
    return measure(command, os.environ, passages.parent)[1]


def print_build_beside_fts5(folder: Path, title: str, tokenizers: list[str], rounds: int) -> None:
    passages = folder / "passages.pickle"
    passages.write_bytes(pickle.dumps(corpus_of(load_snapshot(folder))["passages"]))
    floors = {f"FTS5, {each}": partial(index_with_fts5, passages, each) for each in tokenizers}
    contenders = floors | {"twincast build": partial(build, folder)}
    print(f"Building {title}. Targets: 3× the time of FTS5, and 300 MiB", flush=True)
    print_ratios(interleave(contenders, min(rounds, MOST_BUILD_ROUNDS)), floor=next(iter(floors)))


def runner(folder: Path, engine: str, question: str, answer: str) -> Callable[[], Cost]:
    installed = installed_packages(folder).installed

    def run() -> Cost:
        command = [*installed.command(engine), "run", question]
        output, cost = measure(command, installed.environment({}), installed.workdir)
        assert answer in output, f"{command} printed {output!r}"
        return cost

    return run


def print_runs(folder: Path, title: str, words: list[str], rounds: int) -> None:
    runs = {
        "no search": ("?", "no search"),
        "search for a rare word": ("zqxjk", NEEDLE),
        "search for a question": (" ".join(words[rank] for rank in QUESTION), '"score"'),
    }
    for engine in ENGINES:
        contenders = {name: runner(folder, engine, *exchange) for name, exchange in runs.items()}
        print(f"{engine}, a run with {title}. Targets: 1.5× the time and memory", flush=True)
        print_ratios(interleave(contenders, rounds), floor="no search")


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory(prefix="twincast-growth-") as name:
        graphs = {size: write_graph(Path(name, f"graph-{size}"), size) for size in NODES}
        print_builds(graphs, "nodes", rounds)
        mixed, most = latin_and_hangul(), MEGABYTES[-1]
        corpora = {size: write_corpus(Path(name, f"{size}"), size, mixed) for size in MEGABYTES}
        print_builds(corpora, "MB", rounds)
        for language in (mixed, chinese()):
            folder = write_corpus(Path(name, language.name), most, language)
            title = f"{most} MB of {language.name}"
            print_build_beside_fts5(folder, title, language.tokenizers, rounds)
            print_runs(folder, title, language.words, rounds)
