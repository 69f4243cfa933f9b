"""What an application gives a run: files, a conversation, and the answers of its functions."""

from .dice import KEYS
from .files import file, given_files

_ROLES = ("user", "assistant") * 12 + (" User", "ASSISTANT\n")
_BAD_MESSAGES = ({"role": "system", "content": ""}, {"role": "user", "content": None}, "Hello")


def is_in_application(spec):
    """Only these workflows have host functions, and get files from their services."""
    return "files" in spec


def options(dice, spec, question):
    given = {"files": given_files(dice)} | dice.some(0.5, history=_history(dice, question))
    if "state" in (spec["graph"] or {}) or dice.chance(0.02):
        state = dice.some(0.6, topic=dice.text(), total=dice.value(0), kept=[dice.value()], gone=1)
        given |= dice.some(0.6, state=dice.bend(state) if dice.chance(0.1) else state)
    return given


def _history(dice, question):
    messages = [
        {"role": dice.choice(_ROLES), "content": dice.text(), **dice.some(0.2, id=dice.value())}
        for _ in range(dice.randrange(7))
    ]
    if isinstance(question, str) and dice.chance(0.3):
        messages.append({"role": "user", "content": question})
    return messages + ([dice.choice(_BAD_MESSAGES)] if dice.chance(0.03) else [])


def answers(dice, record):
    """A few for each function of `host.py`. `record` makes what a service usually answers."""
    usual = {"consult": record, "book": record, "convert": lambda: file(dice)}
    return {name: [_answer(dice, make) for _ in range(3)] for name, make in usual.items()}


def _answer(dice, usual):
    if dice.chance(0.65):
        return {"returns": usual()}
    returned = (
        dice.value(),
        file(dice),
        [file(dice), dice.value(0), file(dice)],
        {key: file(dice) for key in dice.several(KEYS, 1, 3)},
        {"too": {"deep": file(dice)}},
        dice.bend(file(dice)),
    )
    others = ({"raises": dice.text()}, {"echoes": True}, {"returns what is not JSON": True})
    return dice.choice(({"returns": dice.choice(returned)}, dice.choice(others)))
