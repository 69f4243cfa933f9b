"""What a campaign found, and where the two engines' records of a run part."""

import json
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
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
    return difference(seen) if python != node else None


def difference(labelled, path=""):
    """Where two values part, and the text around that place. Requests are the likeliest cause."""
    one, other = labelled.values()
    if isinstance(one, list) and isinstance(other, list):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    if isinstance(one, dict) and isinstance(other, dict):
        for key in sorted(one.keys() & other.keys(), key=lambda key: (key != "requests", key)):
            if json.dumps(one[key]) != json.dumps(other[key]):
                members = {label: value[key] for label, value in labelled.items()}
                return difference(members, f"{path}/{key}")
    texts = {label: ascii(value) for label, value in labelled.items()}
    pairs = zip_longest(*texts.values())
    parting = next((at for at, (left, right) in enumerate(pairs) if left != right), 0)
    around = slice(max(parting - 100, 0), parting + 200)
    lines = [f"  {label + ':':10}{text[around]}" for label, text in texts.items()]
    return "\n".join([f"{path or '/'} differs", *lines])
