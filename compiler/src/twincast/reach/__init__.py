"""A snapshot's reach: all that its runs may contact, start, change or disclose."""

from .page import reach_json, reach_text
from .survey import reach_of
from .widening import widenings

__all__ = ["reach_json", "reach_of", "reach_text", "widenings"]
