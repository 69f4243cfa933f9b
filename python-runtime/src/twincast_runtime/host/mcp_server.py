"""For a host that offers workflows as MCP tools, as a package's own server does."""

from ..serve.mcp.approval import Person, answer_of, input_required
from ..serve.mcp.listing import list_tool
from ..serve.mcp.progress import Progress
from ..serve.mcp.server import as_sdk_result, person_behind, progress_to
from ..serve.mcp.session_table import SESSION_HEADER, NoRoomError, Session, SessionTable

__all__ = [
    "SESSION_HEADER",
    "NoRoomError",
    "Person",
    "Progress",
    "Session",
    "SessionTable",
    "answer_of",
    "as_sdk_result",
    "input_required",
    "list_tool",
    "person_behind",
    "progress_to",
]
