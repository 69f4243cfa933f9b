"""The operator's configuration file. Secrets come from here, and never enter the database."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field

from twincast.diagnostics import WorkflowError
from twincast.source.document import read_document
from twincast.source.section import PositiveCount, Section
from twincast_runtime.host.http_server import parse_origin
from twincast_runtime.host.world import zone
from twincast_runtime.values.url import parse_base, parse_url

from . import logs


def is_confidential(address: str) -> bool:
    """Whether what is sent there, and what comes back, is safe from the network."""
    url = parse_url(address)
    return url is not None and (url.origin.scheme == "https" or zone(url.origin.host) == "loopback")


def _expand(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        if found[1] is None:
            return "${"
        if found[1] not in os.environ:
            raise ValueError(f"Set {found[1]} in the gateway's environment")
        return os.environ[found[1]]

    return re.sub(r"\$\$\{|\$\{(\w+)\}", value, text)


def _origin(text: str) -> str:
    if parse_origin(text) is None:
        raise ValueError("Write it like https://gateway.example.com, with no path")
    return text.removesuffix("/")


def _issuer(text: str) -> str:
    if parse_base(text) is None or not is_confidential(text):
        raise ValueError("Write the issuer's https address, as it stands in its tokens")
    return text


Text: TypeAlias = Annotated[str, AfterValidator(_expand)]
Duration: TypeAlias = Annotated[float, Field(gt=0, le=1_000_000)]


class Command(Section):
    """An MCP server's command that a workflow may start.

    `env` names what the workflow may set for it: NODE_OPTIONS or PATH would run other code.
    """

    command: Annotated[list[Text], Field(min_length=1)]
    env: list[str] = Field(default_factory=list)


class WorkflowSettings(Section):
    """What the operator gives one workflow: variables, commands, and whether content is kept."""

    env: dict[str, Text] = Field(default_factory=dict)
    caller_env: dict[str, dict[str, Text]] = Field(default_factory=dict)
    commands: list[Command] = Field(default_factory=list)
    keep_content: bool = False


class Grant(Section):
    """The OAuth callers and scopes that may run one workflow."""

    callers: list[str] = Field(default_factory=list)
    scopes: list[str] = Field(default_factory=list)


class IntrospectionClient(Section):
    """The credentials with which the gateway asks the issuer about a token."""

    client_id: Text
    client_secret: Text


class ConsoleClient(Section):
    """The client as which the console signs people in. A public one has no secret."""

    client_id: Text
    client_secret: Text | None = None
    scopes: list[str] | None = None


class OAuth(Section):
    """The issuer whose tokens are accepted, and what they grant."""

    issuer: Annotated[Text, AfterValidator(_issuer)]
    audience: Text | None = None
    caller_claim: str = "sub"
    introspection: IntrospectionClient | None = None
    console: ConsoleClient | None = None
    grants: dict[str, Grant] = Field(default_factory=dict)


class CallerLimits(Section):
    """One caller's own limits, in place of the general ones."""

    requests_per_minute: PositiveCount | None = None
    concurrent_runs: PositiveCount | None = None
    sessions: PositiveCount | None = None
    memory_mib: PositiveCount | None = None


class Limits(Section):
    """How much each caller may ask of the gateway."""

    requests_per_minute: PositiveCount = 600
    concurrent_runs: PositiveCount = 32
    sessions: PositiveCount = 256
    memory_mib: PositiveCount = 256
    callers: dict[str, CallerLimits] = Field(default_factory=dict)

    @property
    def open_requests(self) -> int:
        """Enough for a stream in each session, and to follow, answer and cancel each run."""
        return self.sessions + 4 * self.concurrent_runs

    def of(self, caller: str) -> Limits:
        own = self.callers.get(caller)
        return self if own is None else self.model_copy(update=own.model_dump(exclude_none=True))


class Retention(Section):
    """How long each kind of data is kept."""

    answer_minutes: Duration = 60
    paused_days: Duration = 7
    conversation_days: Duration = 30
    record_days: Duration | None = None


class Settings(Section):
    """The whole configuration file."""

    format: Literal[1] = Field(alias="twincast-gateway", default=1)
    url: Annotated[Text, AfterValidator(_origin)] | None = None
    oauth: OAuth | None = None
    workflows: dict[str, WorkflowSettings] = Field(default_factory=dict)
    limits: Limits = Field(default_factory=Limits)
    retention: Retention = Field(default_factory=Retention)

    def of(self, workflow: str) -> WorkflowSettings:
        return self.workflows.get(workflow, _NOTHING)


_NOTHING = WorkflowSettings()


class SettingsFile:
    """The current settings. It follows the file, so a new workflow or caller needs no restart."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._seen = self._stamp()
        self.current = Settings() if path is None else _read(path)

    def refresh(self) -> None:
        """Reads the file if it has changed. An edit with a mistake is logged, and not applied."""
        stamp = self._stamp()
        if self._path is None or stamp == self._seen:
            return
        self._seen = stamp
        try:
            self.current = _read(self._path)
        except WorkflowError as error:
            logs.warn("settings_rejected", faults=[each.to_json() for each in error.diagnostics])
        else:
            logs.note("settings_reloaded")

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            found = self._path.stat() if self._path else None
        except OSError:
            return None
        return None if found is None else (found.st_ino, found.st_mtime_ns, found.st_size)


def _read(path: Path) -> Settings:
    document = read_document(path)
    settings = document.validate(Settings)
    if settings.oauth is not None and settings.url is None:
        cause = "`oauth` needs `url`, the address that tokens are issued for."
        fix = "Add it, like `url: https://gateway.example.com`."
        raise WorkflowError([document.diagnostic(["oauth"], "missing-key", cause, fix)])
    if warnings := document.warnings():
        logs.warn("settings_doubted", faults=[each.to_json() for each in warnings])
    return settings
