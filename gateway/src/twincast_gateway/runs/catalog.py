"""Deployed versions, loaded when they are asked for and forgotten when they lie idle."""

from __future__ import annotations

import asyncio
import json
import re
import time
from dataclasses import dataclass, field
from typing import Any

from twincast_runtime.host import Pipeline, Snapshot, UsageError

from ..refusal import Refusal, not_configured
from ..runners.engine import Setup
from ..settings import SettingsFile, WorkflowSettings
from ..store import releases
from ..store.database import Database
from .sandbox import check_caller_env, environment

_IDLE_SECONDS = 600
_VERSION = re.compile(r"[0-9a-z.-]{1,100}")


@dataclass
class _Prepared:
    """The environment that the settings give a snapshot, and a pipeline that only opens runs.

    `checked` has the callers whose variables are in order. None stands for all who have none.
    """

    settings: WorkflowSettings
    environ: dict[str, str]
    pipeline: Pipeline[Any, Any]
    checked: set[str | None] = field(default_factory=set)


class SpecSource:
    """Answers a runner that does not have a version's snapshot and interpreters yet."""

    def __init__(self, database: Database, name: str, version: str) -> None:
        self._database = database
        self._release = name, version

    async def read_spec(self) -> str:
        stored = await self._database.read(releases.read_spec, *self._release)
        assert stored is not None
        return stored[0]

    async def read_interpreters(self) -> dict[str, bytes]:
        return await self._database.read(releases.read_interpreters, *self._release)


class Catalog:
    """Caches the snapshots of deployed versions, and what it takes to run them."""

    def __init__(self, database: Database, settings: SettingsFile) -> None:
        self._database = database
        self._settings = settings
        self._snapshots: dict[tuple[str, str], tuple[Snapshot, float]] = {}
        self._loading = asyncio.Lock()
        self._prepared: dict[str, _Prepared] = {}

    async def find(self, name: str, version: str | None = None) -> Snapshot:
        """The snapshot of a version, or else of the current one.

        The current version is looked up each time, so a deploy counts from the next call.
        """
        version = version or await self._database.read_together(releases.current_versions, name)
        if version is None:
            raise Refusal("not_found", f"{name} is not deployed. Ask the operator to deploy it.")
        key = (name, version)
        snapshot = self._snapshots[key][0] if key in self._snapshots else await self._load(*key)
        self._snapshots[key] = (snapshot, time.monotonic())
        return snapshot

    def prepare(self, snapshot: Snapshot, caller: str) -> tuple[Pipeline[Any, Any], Setup]:
        """What the current settings give a caller's run. The pipeline is only for `begin`."""
        name = snapshot.spec["name"]
        settings = self._settings.current.of(name)
        prepared = self._prepared.get(snapshot.digest)
        if prepared is None or prepared.settings is not settings:
            try:
                environ = environment(snapshot.spec, settings)
            except UsageError as error:
                raise not_configured(f"workflows.{name}", error) from None
            prepared = _Prepared(settings, environ, Pipeline(snapshot, environ=environ))
            self._prepared[snapshot.digest] = prepared
        env = settings.caller_env.get(caller, {})
        owner = caller if env else None
        if owner not in prepared.checked:
            try:
                check_caller_env(snapshot.spec, env, prepared.environ)
                prepared.pipeline.check_variables(env)
            except UsageError as error:
                raise not_configured(f"workflows.{name}.caller_env.{caller}", error) from None
            prepared.checked.add(owner)
        return prepared.pipeline, Setup(snapshot.digest, prepared.environ, env)

    def forget_idle(self) -> None:
        recently = time.monotonic() - _IDLE_SECONDS
        self._snapshots = {key: held for key, held in self._snapshots.items() if held[1] > recently}
        kept = {snapshot.digest for snapshot, _ in self._snapshots.values()}
        self._prepared = {digest: each for digest, each in self._prepared.items() if digest in kept}

    async def _load(self, name: str, version: str) -> Snapshot:
        async with self._loading:
            if held := self._snapshots.get((name, version)):
                return held[0]
            stored = None
            if _VERSION.fullmatch(version):
                stored = await self._database.read(releases.read_spec, name, version)
            if stored is None:
                raise Refusal("not_found", f"{name} has no such version. Check the address.")
            try:
                snapshot = Snapshot(json.loads(stored[0]), stored[1])
            except UsageError as error:
                raise Refusal("not_configured", str(error)) from None
            self._snapshots[name, version] = (snapshot, time.monotonic())
            return snapshot
