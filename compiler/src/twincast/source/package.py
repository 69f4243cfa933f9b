"""The `package` section."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from .section import Section


class PackageSection(Section):
    """How the two packages are named and described."""

    pypi: str | None = None
    """The wheel's name. The default is the workflow's."""
    npm: str | None = None
    """The tarball's name, which may have a scope. The default is the workflow's."""
    license: str | None = None
    """An SPDX expression."""
    authors: list[str] = Field(default=[])
    url: str | None = None
    mcp_name: str | None = None
    """The name in the MCP registry, such as io.github.acme/support-desk. It adds server.json."""
    engine: Literal["bundled", "dependency"] = "bundled"
    """Whether the engine is inside each package or required by it."""
