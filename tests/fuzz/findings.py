"""What a campaign found, and where the two engines' records of a run part."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Finding(NamedTuple):
    seed: int
    run: int
    problem: str

    def __str__(self):
        return f"Seed {self.seed}, run {self.run}: {self.problem}"


@dataclass
class Tally:
    """What a campaign did and found. `census` counts `(heading, name)` pairs."""

    workflows: int = 0
    runs: int = 0
    requests: int = 0
    findings: list[Finding] = field(default_factory=list)
    census: Counter = field(default_factory=Counter)

    def add(self, other):
        self.workflows += other.workflows
        self.runs += other.runs
        self.requests += other.requests
        self.findings += other.findings
        self.census += other.census


def problem_between(python, node):
    if python == node and '"crash":' not in python:
        return None
    seen = {"Python": json.loads(python), "Node": json.loads(node)}
    for engine, observed in seen.items():
        if "crash" in observed:
            return f"a crash on the {engine} side\n{observed['crash']}"
    return _difference("", *seen.values()) if python != node else None


def _difference(path, python, node):
    """Where two values part, and the text around that place. Requests are the likeliest cause."""
    if isinstance(python, list) and isinstance(node, list):
        python, node = dict(enumerate(python)), dict(enumerate(node))
    if isinstance(python, dict) and isinstance(node, dict):
        for key in sorted(python.keys() & node.keys(), key=lambda key: (key != "requests", key)):
            if json.dumps(python[key]) != json.dumps(node[key]):
                return _difference(f"{path}/{key}", python[key], node[key])
    texts = [ascii(python), ascii(node)]
    pairs = enumerate(zip(*texts, strict=False))
    parting = next((at for at, (left, right) in pairs if left != right), min(map(len, texts)))
    python, node = (text[max(parting - 100, 0) : parting + 200] for text in texts)
    return f"{path or '/'} differs\n  Python: {python}\n  Node:   {node}"
