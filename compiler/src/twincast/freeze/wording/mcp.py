"""The ways in which a call to an MCP server can fail, by fault code."""

FAULTS = {
    "big_integer": "MCP cannot carry an integer beyond 2^53. Pass it as text.",
    "tool_reported": "{{ message }}",
}
