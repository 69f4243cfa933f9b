"""Retrieval."""

from __future__ import annotations

from typing import TypedDict


class Corpus(TypedDict):
    """The index of an embedded `rag` tool."""

    passages: list[str]


class RagCall(TypedDict):
    top_k: int
