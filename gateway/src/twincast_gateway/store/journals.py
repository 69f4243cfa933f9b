"""What the gateway must know of a journal without the engine.

A line is canonical JSON, so its keys are in order and its `type` is last. That tells which lines
are worth reading: the others can hold megabytes of replies.
"""

import json
import re
from typing import Any

from twincast_runtime.host.storage import in_order

_APPROVAL = '{"kind":"approval"'
_INTENT_OR_UNSENT = re.compile(r'"step":"(?P<step>[^"]+)","type":"(?P<type>intent|unsent)"\}$')
_TOOL = re.compile(r"(?:^|/)\d+\.tool\.([^/]+)\.\d+")
_LONGEST_STEP = 4096


def pending_question(lines: list[str]) -> dict[str, Any]:
    """The question that a paused run reported: the unanswered one at the lowest position."""
    questions = {}
    for record in (json.loads(line) for line in lines if line.startswith(_APPROVAL)):
        if record["type"] == "question":
            questions[record["step"]] = record
        else:
            questions.pop(record["step"], None)
    return dict(questions[in_order(list(questions))[0]])


def is_answer(line: str) -> bool:
    """Whether the line approves or denies a call."""
    return line.startswith(_APPROVAL) and line.endswith('"type":"effect"}')


def writes_of_last_leg(lines: list[str]) -> list[str]:
    """The tool of each write since the last answer to a question, unless it was never sent."""
    steps: dict[str, None] = {}
    for line in lines:
        found = _INTENT_OR_UNSENT.search(line[-_LONGEST_STEP:])
        if found and found["type"] == "intent":
            steps[found["step"]] = None
        elif found:
            steps.pop(found["step"], None)
        elif is_answer(line):
            steps.clear()
    return ["/".join(_TOOL.findall(step)) for step in in_order(list(steps))]
