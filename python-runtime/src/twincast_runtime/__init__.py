"""The Python engine of twincast: runs a frozen agent workflow."""

from .errors import UsageError
from .options import ResumeOptions, RunOptions
from .pipeline import Pipeline
from .protocol.events import Event
from .protocol.result import Result
from .snapshot import Snapshot
from .streams import StreamEvent

__all__ = [
    "Event",
    "Pipeline",
    "Result",
    "ResumeOptions",
    "RunOptions",
    "Snapshot",
    "StreamEvent",
    "UsageError",
]
