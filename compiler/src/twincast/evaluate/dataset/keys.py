"""The keys of a case, and what people call them instead."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable

KEYS = (
    *("id", "input", "expected", "expect", "criteria", "history", "state", "files"),
    *("caller", "now", "approve", "tools", "note"),
)

_CALLED = {
    "id": "case case_id test_id test_case_id",
    "input": "question questions prompt query message request utterance vars user_message "
    "user_input user_query user_prompt",
    "expected": "answer answers output response target ideal reference ground_truth gold golden "
    "label correct_answer reference_answer reference_output ideal_answer gold_answer",
    "expect.stop_reason": "stop_reason",
    "expect.tools_used": "tools_used used_tools expected_tools expected_tool tools_called",
    "criteria": "rubric rubrics criterion assert asserts assertions checks evaluators judge",
    "history": "messages conversation chat_history",
    "files": "attachment attachments",
    "approve": "approval approvals",
    "tools": "mocks tool_replies",
}
_SYNONYMS = {name: key for key, names in _CALLED.items() for name in names.split()}
# "No." numbers the rows, and only happens to be a letter away from `now`.
_UNRELATED = ("no",)


def plain(name: str) -> str:
    """A name in lower case, with `_` between its words."""
    return re.sub(r"[\s_-]+", "_", name.strip(" \xa0:*")).casefold()


def among(name: str, known: Iterable[str]) -> str:
    """The known name that differs only in letter case or spacing, or else `name` itself."""
    names = list(known)
    alike = (each for each in names if plain(each) == plain(name))
    return name if name in names else next(alike, name)


def meant_key(name: str) -> str | None:
    """The key that an unknown name misspells, or is another word for."""
    word = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))
    if word in _UNRELATED:
        return None
    known = {**_SYNONYMS, **{key: key for key in KEYS}}
    if word in known:
        return known[word]
    # A word that is only like a synonym, as `target_os` is, has to be closer.
    for names, cutoff in ((KEYS, 0.8), (tuple(_SYNONYMS), 0.86)):
        if close := difflib.get_close_matches(word, names, n=1, cutoff=cutoff):
            return known[close[0]]
    words = re.findall(r"[^\W_]+", word)
    return next((key for key in ("expected", "expect", "input", "criteria") if key in words), None)
