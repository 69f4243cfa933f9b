"""A snapshot's reach: all that its runs may contact, start, change or disclose."""

from .page import reach_json, reach_text
from .survey import Reach, reach_of
from .widening import widenings

__all__ = ["Reach", "reach_json", "reach_of", "reach_text", "widenings"]
