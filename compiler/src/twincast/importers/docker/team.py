"""What the agents of one file share while they are converted."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ...freeze.tools.names import MODEL_NAMES, distinct_name, portable_name
from ..base.conversion import Conversion, JsonObject
from ..base.fields import Fields
from .settings import mistake

NOT_OFFERED = "It was not offered to the model."


@dataclass
class Team:
    """The file, and what has been made of it so far.

    `functions` says what each host function stands for, since the application lends one for each
    name. `modules` and `scripts` are what goes into tools.py.
    """

    conversion: Conversion
    config: Fields
    file: Path
    functions: dict[str, object] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)
    scripts: dict[str, str] = field(default_factory=dict)

    def definition(self, section: str, name: str, at: str) -> Fields:
        definitions = self.config.child(section)
        if name not in definitions.members:
            raise mistake(at, f"names `{name}`, which `{section}` does not define")
        return definitions.child(name)


@dataclass
class KnownTool:
    """A tool whose name is known at import, so that a guard can name it.

    `original` is its name in docker-agent, and `asked` says that a person confirmed each call
    there. `agent` is the one that the tool leads to, which was an argument there.
    """

    name: str
    original: str
    asked: bool
    arguments: JsonObject
    agent: str = ""


@dataclass
class Tools:
    """The `tools` section of one agent.

    `servers` has the MCP and OpenAPI entries, whose tools only `lock` or `check` will know, and
    says of each whether the agent may only read there.
    """

    entries: JsonObject = field(default_factory=dict)
    known: list[KnownTool] = field(default_factory=list)
    servers: dict[str, bool] = field(default_factory=dict)
    deferred: bool = False
    instructions: list[str] = field(default_factory=list)

    def free_name(self, name: str) -> str:
        return distinct_name(portable_name(name), [*self.entries, *MODEL_NAMES])

    def add(self, original: str, entry: JsonObject, *, asked: bool, name: str = "") -> str:
        """Adds an entry that is one tool, and returns its name."""
        name = name or self.free_name(original)
        self.entries[name] = entry
        self.known.append(KnownTool(name, original, asked, entry.get("args", {})))
        return name
