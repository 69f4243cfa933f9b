"""What a draw comes to, given the judgments of which mutants change no behaviour."""

from pathlib import Path

import yaml

JUDGMENTS = Path(__file__).with_name("equivalent.yaml")
_SHOWN_CHARACTERS = 220


def read_judgments():
    """The reason why each is equivalent, by the mutant's id."""
    by_file = yaml.safe_load(JUDGMENTS.read_bytes())
    return {name: each["reason"] for own in by_file.values() for name, each in own.items()}


class Score:
    """`catches` has the case that caught each mutant, or None. Unjudged survivors are missed."""

    def __init__(self, catches, judgments):
        self._catches = catches
        self._judgments = judgments
        survivors = sorted((each for each in catches if not catches[each]), key=_place)
        self.caught = len(catches) - len(survivors)
        self.equivalent = [each for each in survivors if each.id in judgments]
        self.missed = [each for each in survivors if each.id not in judgments]
        self.changing = self.caught + len(self.missed)
        self.share = self.caught / self.changing if self.changing else 1

    def report(self):
        cases = [case for case in self._catches.values() if case]
        generated = sum(case.suite.is_generated for case in cases)
        lines = [
            f"  Caught by fixtures:            {self.caught - generated}",
            f"  Caught only by generated runs: {generated}",
            f"  Survived, judged equivalent:   {len(self.equivalent)}",
            f"  Survived, changing behaviour:  {len(self.missed)}",
            f"  Caught of all:                 {_share(self.caught, len(self._catches))}",
            f"  Caught of those that change:   {_share(self.caught, self.changing)}",
        ]
        if self.missed:
            lines += ["These survived, and are not judged equivalent:", *map(describe, self.missed)]
        for mutant, case in self._catches.items():
            if case and mutant.id in self._judgments:
                where = f"{case.suite.name}, {case.name}"
                lines.append(f"{mutant.id} is judged equivalent, but differs in {where}.")
        return "\n".join(lines)


def describe(mutant):
    change = mutant.change
    if len(change) > _SHOWN_CHARACTERS:
        change = f"{change[: _SHOWN_CHARACTERS // 2]} … {change[-_SHOWN_CHARACTERS // 2 :]}"
    return f"  {mutant.id} {mutant.file}:{mutant.line}  {change}"


def _place(mutant):
    return mutant.file, mutant.start


def _share(part, whole):
    return f"{part} of {whole}" + (f" ({part / whole:.1%})" if whole else "")
