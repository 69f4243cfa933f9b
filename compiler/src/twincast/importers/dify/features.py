"""The switches of an app: uploads and moderation, and those that only Dify's own page has."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ...freeze.regex.escaping import as_pattern
from ..base.conversion import JsonObject
from ..base.fields import Fields
from .draft import Draft
from .variables import file_fields

_GROUPS = {"image": "image/*", "audio": "audio/*", "video": "video/*"}
_OF_THE_PAGE = (
    *("opening_statement", "suggested_questions", "suggested_questions_after_answer"),
    *("speech_to_text", "text_to_speech", "retriever_resource", "more_like_this"),
)
_STICKERS = "canvas-notes.txt"


def convert_uploads(
    draft: Draft, features: Fields, form: list[tuple[str, Fields]]
) -> JsonObject | None:
    """The section `files`, if a node reads any."""
    upload = features.child("file_upload")
    holders = file_fields(form)
    kinds = {
        str(kind)
        for each in holders
        for kind in each.get("allowed_file_types", list[Any]()) or ["any"]
    }
    if upload.get("enabled", False):
        kinds |= set(map(str, upload.get("allowed_file_types", list[Any]()) or ["any"]))
    elif upload.child("image").get("enabled", False):
        kinds.add("image")
    features.skip("file_upload")
    if not draft.file_inputs:
        return None
    if holders:
        names = ", ".join(each.text("variable") for each in holders)
        change = f"The run's `files` stand for {names}, in that order. None is required."
        lists = " A list of files gets them all." if len(draft.file_inputs) > 1 else ""
        draft.conversion.note("changed", "files", change + lists)
    accepted = sorted({_GROUPS.get(kind, "*/*") for kind in kinds} or ["*/*"])
    return {"accept": ["*/*"] if "*/*" in accepted else accepted}


def convert_moderation(draft: Draft, features: Fields) -> list[JsonObject]:
    """Guards for the forbidden words. Other kinds of moderation call a service."""
    moderation = features.child("sensitive_word_avoidance")
    if not moderation.get("enabled", False):
        return []
    settings = moderation.child("config")
    words = [as_pattern(word) for word in settings.text("keywords").splitlines() if word]
    points = [
        each for each in ("input", "output") if settings.child(f"{each}s_config").raw("enabled")
    ]
    features.skip("sensitive_word_avoidance")
    if moderation.text("type") != "keywords":
        advice = "Nothing is moderated now. Dify asked a service, so add `guards` or a node for it."
        draft.conversion.note("todo", moderation.path, advice)
        return []
    change = "A forbidden word stops the run with `policy_blocked`, in place of the preset reply."
    draft.conversion.note("changed", moderation.path, change)
    return (
        [{"deny": "|".join(words), "check": points, "ignore_case": True}]
        if words and points
        else []
    )


def note_switches(draft: Draft, features: Fields) -> None:
    """Passes over what is off, and names what belongs to Dify's chat page."""
    for name, value in features.members.items():
        is_off = isinstance(value, dict) and not value.get("enabled", True)
        if is_off or (name == "retriever_resource" and not draft.knowledge):
            features.skip(name)
        elif value and name in _OF_THE_PAGE:
            features.skip(name)
            draft.conversion.note_each("dropped", name, "Only Dify's own page has this.")


def save_stickers(draft: Draft, stickers: list[Fields]) -> None:
    """Keeps the notes on the canvas, which Dify saves as the JSON of its editor."""
    texts = []
    for sticker in stickers:
        try:
            texts.append("".join(_words(json.loads(sticker.text("text")))).strip())
        except (ValueError, RecursionError):
            texts.append(sticker.text("text").strip())
    if any(texts):
        joined = "\n\n".join(filter(None, texts)) + "\n"
        draft.conversion.texts[_STICKERS] = draft.without_keys(joined, _STICKERS)


def _words(element: Any) -> Iterator[str]:
    if not isinstance(element, dict):
        return
    yield str(element.get("text", ""))
    children = element.get("children")
    for child in children if isinstance(children, list) else [element.get("root")]:
        yield from _words(child)
    if element.get("type") in ("paragraph", "listitem", "linebreak"):
        yield "\n"
