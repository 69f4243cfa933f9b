"""Builds the two interpreters of code steps. docs/interpreters.md says how."""

from pathlib import Path

SOURCES = Path(__file__).parents[2] / "interpreters"
