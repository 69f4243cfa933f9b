"""All that the compiler and the gateway may use of the engine, beside `spec` and `values`.

This module has what it takes to run a snapshot. The others are apart by purpose, so that a host
loads only what it needs: `mcp_server` alone takes half a second. None of it is public API.
"""

from pathlib import Path

from ..core.output import parse_written
from ..debug import debugging, log_cause
from ..errors import UsageError
from ..options import ResumeOptions, RunOptions
from ..pipeline import Pipeline
from ..protocol.events import Event
from ..protocol.result import Result, StopReason, ToolStatus
from ..serve.mcp.listing import TOOL_NAME
from ..snapshot import FORMAT, REVISION, Snapshot
from ..version import VERSION

__all__ = [
    "ENGINE_FOLDER",
    "FORMAT",
    "REVISION",
    "TOOL_NAME",
    "VERSION",
    "Event",
    "Pipeline",
    "Result",
    "ResumeOptions",
    "RunOptions",
    "Snapshot",
    "StopReason",
    "ToolStatus",
    "UsageError",
    "debugging",
    "log_cause",
    "parse_written",
]

ENGINE_FOLDER = Path(__file__).parents[1]
"""Where the engine's own source is, which the compiler copies into a wheel."""
