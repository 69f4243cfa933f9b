"""All the mutants of an engine, as mutmut and Stryker make them, and the draw from those."""

import ast
import hashlib
import json
import subprocess
from collections import Counter
from contextlib import chdir
from functools import partial
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import NamedTuple

from libcst import FunctionDef
from mutmut.mutation.file_mutation import create_mutations

from .layers import ENGINES, deciding_files

HERE = Path(__file__).parent


class Mutant(NamedTuple):
    """The text from `start` to `end` of a file is replaced by `text`.

    `id` follows from the file, the change and the lines that it is in, but not from their numbers.
    A case reaches the mutant if it reaches the `probe`. In Node that is also its switch.
    """

    id: str
    file: str
    line: int
    start: int
    end: int
    text: str
    change: str
    probe: str


def mutants_of(engine, cache):
    if engine == "node":
        return _node_mutants(_instrumented(cache)["mutants"])
    mutants = []
    for file in deciding_files(engine):
        name, sources = f"mutmut-{file.replace('/', '-')}", [ENGINES[engine] / file, __file__]
        mutants += map(Mutant._make, cache.value(name, sources, partial(python_mutants, file)))
    return mutants


def in_drawn_order(mutants, seed):
    """A uniform shuffle, in which a mutant keeps its rank when other code changes."""
    return sorted(mutants, key=lambda each: hashlib.sha256(f"{seed} {each.id}".encode()).digest())


def mutated_source(mutant):
    source = _source("python", mutant.file)
    return source[: mutant.start] + mutant.text + source[mutant.end :]


def node_bundle(cache, with_mutants=True):
    """The path of the Node engine as one script, with its player."""

    def bundle():
        sources = _instrumented(cache)["sources"] if with_mutants else {}
        return _node(HERE / "bundle.mjs", input=json.dumps(sources))

    tests = ["tests/fuzz", "tests/suites", "tests/mutants/players", "tests/mutants/bundle.mjs"]
    return cache.file("bundle", [ENGINES["node"], HERE / "stryker", *tests], bundle)


def python_mutants(file):
    """mutmut changes only functions and methods, and none that is cached or a property."""
    source = _source("python", file)
    # mutmut wants to find a project in the working folder, though it reads none of its files.
    with chdir(ENGINES["python"].parents[1]):
        module, mutations, *_ = create_mutations(file, source)
    statements = [each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.stmt)]
    changes = []
    for mutation in mutations:
        if isinstance(mutation.contained_by_top_level_function, FunctionDef):
            statement = _statement_at(statements, mutation.source_span.start_line)
            changes.append((*_python_edit(module, source, mutation), f"{file}:{statement.lineno}"))
    return list(_named(file, source, changes))


def _python_edit(module, source, mutation):
    """Where the mutation begins and ends, and its text."""
    nodes = mutation.original_node, mutation.mutated_node
    before, after = map(module.code_for_node, nodes)
    span = mutation.source_span
    start = _offset(source, span.start_line - 1, span.start_column)
    # A node's code may begin with spaces or brackets that its position leaves out.
    for shifted in range(start, start - len(before), -1):
        if source.startswith(before, shifted):
            return shifted, shifted + len(before), after
    # The code of a node with inner statements lacks their indentation.
    return 0, len(source), module.deep_replace(*nodes).code


def _statement_at(statements, line):
    """The innermost one. A function's defaults are reached with its first statement."""
    around = [each for each in statements if each.lineno <= line <= each.end_lineno]
    found = max(around, key=lambda each: each.lineno)
    return found.body[0] if isinstance(found, ast.FunctionDef | ast.AsyncFunctionDef) else found


def _instrumented(cache):
    files = [ENGINES["node"] / file for file in deciding_files("node")]
    sources = [ENGINES["node"], HERE / "stryker", HERE / "layers.py"]
    path = cache.file("stryker", sources, lambda: _node(HERE / "stryker/instrument.mjs", *files))
    return json.loads(path.read_bytes())


def _node_mutants(found):
    by_file = {}
    for each in found:
        by_file.setdefault(each["fileName"], []).append(each)
    mutants = []
    for path, own in by_file.items():
        file = Path(path).relative_to(ENGINES["node"]).as_posix()
        source, changes = _source("node", file), []
        for each in own:
            start, end = (_offset(source, **each["location"][side]) for side in ("start", "end"))
            changes.append((start, end, each["replacement"], each["id"]))
        mutants += _named(file, source, changes)
    return mutants


def _named(file, source, changes):
    alike = Counter()
    for start, end, text, probe in changes:
        if end - start == len(source):
            start, end, text = _narrowed(source, text)
        before = source[source.rfind("\n", 0, start) + 1 : start]
        after = source[end:].partition("\n")[0]
        change = " ".join(f"{before}«{source[start:end]} → {text}»{after}".split())
        alike[change] += 1
        name = hashlib.sha256(f"{file} {change} {alike[change]}".encode()).hexdigest()[:10]
        line = source.count("\n", 0, start) + 1
        yield Mutant(name, file, line, start, end, text, change, probe)


def _narrowed(source, mutated):
    start = _common_length(source, mutated)
    kept = _common_length(source[start:][::-1], mutated[start:][::-1])
    return start, len(source) - kept, mutated[start : len(mutated) - kept]


def _common_length(one, other):
    return sum(takewhile(bool, map(eq, one, other)))


def _offset(source, line, column):
    return sum(len(each) + 1 for each in source.split("\n")[:line]) + column


def _source(engine, file):
    return (ENGINES[engine] / file).read_text("utf-8")


def _node(*arguments, input=""):
    return subprocess.check_output(["node", *arguments], input=input, encoding="utf-8")
