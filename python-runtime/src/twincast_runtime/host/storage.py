"""For a host that reads or keeps journals and conversations itself."""

from ..journal.file import JournalFile
from ..journal.journal import Sink
from ..journal.recording import Entry, JournalRecord, Opening, Recording, read_recording
from ..json_lines import make_folder_for
from ..protocol.effects import Turn
from ..protocol.steps import in_order
from ..world.outlet import Backlog
from ..world.state.conversations import Conversation
from ..world.state.folder import state_file

__all__ = [
    "Backlog",
    "Conversation",
    "Entry",
    "JournalFile",
    "JournalRecord",
    "Opening",
    "Recording",
    "Sink",
    "Turn",
    "in_order",
    "make_folder_for",
    "read_recording",
    "state_file",
]
