"""What it takes to check scripted replies, and to play them as the test double does."""

from ..testing.replies import play
from ..testing.script import check_script, find_reply

__all__ = ["check_script", "find_reply", "play"]
