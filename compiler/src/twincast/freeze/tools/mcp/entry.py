"""The keys of an `mcp` entry under `tools`."""

from __future__ import annotations

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from ....source.auth import AuthSection
from ....source.section import Headers, Seconds, Section
from ....source.tools import ToolEntry

_PYPI_PIN = r"[A-Za-z0-9][A-Za-z0-9._-]*(\[[A-Za-z0-9._,-]+\])?==[0-9][0-9A-Za-z.!+-]*"
_NPM_PIN = r"(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*@\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?"


class ServerPackage(Section):
    """The package that provides `command`, at one exact version."""

    pypi: str | None = None
    """Such as mcp-server-time==2026.10.19."""
    npm: str | None = None
    """Such as @modelcontextprotocol/server-everything@2026.8.31."""

    @model_validator(mode="after")
    def _names_one_version(self) -> Self:
        if (self.pypi is None) == (self.npm is None):
            raise ValueError("Give it either `pypi` or `npm`")
        if self.pypi is not None and not re.fullmatch(_PYPI_PIN, self.pypi):
            raise ValueError("Name one exact version, as in `pypi: NAME==1.2.3`")
        if self.npm is not None and not re.fullmatch(_NPM_PIN, self.npm):
            raise ValueError('Name one exact version, as in `npm: "NAME@1.2.3"`')
        return self


class McpSection(Section):
    """Either `command`, for a child that speaks over stdio, or `url`, for Streamable HTTP."""

    command: list[str] | str | None = None
    """The program and its arguments, as a list. No shell is involved."""
    env: dict[str, str] | None = None
    """The child's variables. It inherits only the few that any process needs."""
    package: ServerPackage | None = None
    url: str | None = None
    headers: Headers | None = None
    auth: AuthSection | None = None
    tools: Annotated[list[str], Field(min_length=1)] | None = None
    """The tools to offer, by the server's names for them. The default is all of them."""
    prefix: str = ""
    """Put before the name of each tool."""
    timeout: Seconds = 60
    """Seconds for one attempt."""


class McpToolEntry(ToolEntry):
    """The tools of an MCP server, as `twincast lock` found them."""

    mcp: McpSection
