"""A value at its place in a file, and what kind of thing is expected there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ..nodes import KeyPath, YamlNode

PATTERNS = {"deny", "matches", "not_matches", "pattern"}
COMPARED = PATTERNS | {"const", "enum"}
CODE = {"python", "javascript"}
# A program reads these, so every character counts.
SETTINGS = {
    *("twincast", "name", "version", "pypi", "npm", "license", "mcp_name", "engine", "provider"),
    *("url", "base_url", "token_url", "method", "headers", "query", "hosts", "api_key", "dialect"),
    *("user", "password", "client_id", "client_secret", "scope", "audience", "resource"),
    *("command", "env", "prefix", "file", "files", "accept", "workflow", "operations", "exclude"),
    *("collection", "using", "text_field", "source_field", "columns", "renderer", "document"),
    "field",
    *("tool", "tools", "used_tool", "cites", "only_after", "check", "redact", "after", "first"),
    *(
        "each",
        "at",
        "args",
        "state",
        "type",
        "format",
        "required",
        "$ref",
        "disclosure",
        "strategy",
    ),
}
# The keys below these are the author's own names, and below the second kind so are all further.
_NAMING = {"tools", "nodes", "route", "criteria", "env", "state", "args", "properties", "$defs"}
_DATA = {
    *("headers", "query", "form", "multipart", "body", "extra", "select", "filter", "with", "set"),
    *("value", "input", "output", "on_error", "const", "enum", "default", "examples"),
    *("json", "result", "arguments", "final_output", "expected"),
}


def keyword_of(at: KeyPath) -> str:
    """The last key on the path that is twincast's own, which says what the value is for."""
    keyword, is_name = "", False
    for segment in at:
        if isinstance(segment, str) and not is_name:
            keyword = segment
            if keyword in _DATA:
                break
        is_name = not is_name and segment in _NAMING
    return keyword


@dataclass(frozen=True)
class Place:
    """A node with its key path. `text` is the whole file, and findings' offsets count in it."""

    at: KeyPath
    node: YamlNode
    parent: YamlNode
    text: str

    @cached_property
    def keyword(self) -> str:
        return keyword_of(self.at)

    @property
    def is_setting(self) -> bool:
        return self.keyword in SETTINGS or (self.keyword == "default" and self.at[0] == "env")

    @property
    def is_exact(self) -> bool:
        return self.is_setting or self.keyword in COMPARED

    @property
    def is_plain(self) -> bool:
        """Whether it is a text without quotes or a block."""
        return isinstance(self.node.value, str) and is_unquoted(self.node)

    def rest_of_line(self, offset: int) -> str:
        """Only so much of it, since a whole file may be on one line."""
        return self.text[offset : offset + 500].partition("\n")[0]


def is_unquoted(node: YamlNode) -> bool:
    return node.written is not None and not node.written.style
