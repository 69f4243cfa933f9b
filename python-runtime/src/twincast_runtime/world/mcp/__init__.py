"""Calling MCP servers. Only `client` imports the SDK."""
