"""Plays cases on the Python engine, with a mutant or with probes. `workers.py` has the protocol.

A mutant replaces the code of one function in the running engine, so it costs no new process.
"""

import ast
import importlib
import json
import logging
import sys
import time
import traceback
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from mutants.layers import deciding_files
from mutants.players.player import Player

PACKAGE = "twincast_runtime"


class Probes(ast.NodeTransformer):
    """Makes each statement of a function note that it was reached, as `FILE:LINE`."""

    def __init__(self, file):
        self._file = file

    def generic_visit(self, node):
        super().generic_visit(node)
        for field in ("body", "orelse", "finalbody"):
            statements = getattr(node, field, None)
            if isinstance(statements, list) and not isinstance(node, ast.Module | ast.ClassDef):
                setattr(node, field, [new for each in statements for new in self._probed(each)])
        return node

    def _probed(self, statement):
        [probe] = ast.parse(f"_reach('{self._file}:{statement.lineno}')").body
        return probe, statement


class Engine:
    def __init__(self):
        self.reached = set()
        self._originals = {}
        self._players = {}
        self._modules = {file: _module(file) for file in deciding_files("python")}

    def probe(self):
        for file, module in self._modules.items():
            module._reach = self.reached.add
            self._replace(file, _with_probes(file, module.__file__))

    def mutate(self, mutant):
        for function, parts in self._originals.items():
            function.__code__, function.__defaults__, function.__kwdefaults__ = parts
        self._originals.clear()
        self.forget()
        if mutant:
            path = self._modules[mutant["file"]].__file__
            self._replace(mutant["file"], compile(mutant["source"], path, "exec"))

    def forget(self):
        """Drops what the engine has cached, and the snapshots, which a mutant may have changed."""
        self._players.clear()
        for module in self._modules.values():
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()

    def play(self, path, number):
        suite = _suite(path)
        if path not in self._players:
            self._players[path] = Player(suite)
        return self._players[path].play(suite["cases"][number])

    def _replace(self, file, code):
        module = self._modules[file]
        changed = dict(vars(module))
        exec(code, changed)
        new_ones = _functions(changed, module)
        for name, function in _functions(vars(module), module).items():
            new = new_ones[name]
            parts = function.__code__, function.__defaults__, function.__kwdefaults__
            self._originals[function] = parts
            function.__code__ = new.__code__
            # A default may be an instance of a class that has just been made anew.
            if _shown_defaults(new) != _shown_defaults(function):
                function.__defaults__, function.__kwdefaults__ = (
                    new.__defaults__,
                    new.__kwdefaults__,
                )


def _functions(members, module):
    """The functions and methods that are written in the module, by their qualified names."""
    found = {}
    for member in members.values():
        is_own_class = isinstance(member, type) and member.__module__ == module.__name__
        for each in vars(member).values() if is_own_class else [member]:
            function = getattr(each, "__func__", each)
            code = getattr(function, "__code__", None)
            if getattr(code, "co_filename", None) == module.__file__:
                found[code.co_qualname] = function
    return found


def _shown_defaults(function):
    return repr((function.__defaults__, function.__kwdefaults__))


def _module(file):
    name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return importlib.import_module(f"{PACKAGE}.{name}")


@cache
def _with_probes(file, path):
    return compile(Probes(file).visit(ast.parse(Path(path).read_bytes())), path, "exec")


@cache
def _suite(path):
    return json.loads(Path(path).read_bytes())


def _answer(engine, job):
    if "mutant" in job:
        engine.mutate(job["mutant"])
        if job["probes"]:
            engine.probe()
        return {}
    _suite(job["suite"])
    engine.reached.clear()
    started = time.process_time()
    seen = engine.play(job["suite"], job["case"])
    return {"seen": seen, "seconds": time.process_time() - started, "reached": [*engine.reached]}


def main():
    logging.disable()
    engine = Engine()
    for line in sys.stdin:
        try:
            answer = _answer(engine, json.loads(line))
        except Exception:
            answer = {"crash": traceback.format_exc()}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
