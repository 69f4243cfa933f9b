"""One zip that installs both packages, and the MCP servers that they start, with no network."""
