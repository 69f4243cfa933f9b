"""A package's command and its MCP server."""
