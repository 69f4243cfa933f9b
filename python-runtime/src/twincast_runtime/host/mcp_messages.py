"""For a host that reads and words the messages of a package's MCP tool. It loads no SDK."""

from ..serve.base.reading import mcp_message
from ..serve.mcp.approval import form
from ..serve.mcp.call import checked_request, tool_result

__all__ = ["checked_request", "form", "mcp_message", "tool_result"]
