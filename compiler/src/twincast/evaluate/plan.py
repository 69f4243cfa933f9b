"""Finds all that an evaluation needs, and all that is wrong with it, before a model is called."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, NamedTuple

from twincast_runtime.host import VERSION, UsageError
from twincast_runtime.host.effects import load_functions
from twincast_runtime.spec import host_functions

from ..diagnostics import Warn
from ..emit.reading import read_dist, read_snapshot
from ..emit.release import RELEASE_FILE, Release, is_dist
from ..snapshot import Frozen, load_snapshot
from .dataset import read_cases
from .grading import Grader, Standard, same_judge, standard_of
from .running.tools import Permissions
from .saved import Saved, is_saved, read_saved
from .settings import Settings
from .store import Side, Store
from .version import Version, version_of


class Target(NamedTuple):
    """The new version, and its built folder. `release` is set if that was named as it is."""

    frozen: Frozen
    folder: Path
    release: Release | None


class Plan(NamedTuple):
    """`versions` are those to run. If the old one was evaluated before, it is `saved` instead."""

    settings: Settings
    versions: dict[Side, Version]
    saved: Saved | None
    standard: Standard
    workflow_criteria: bool
    inner_judges_differ: bool
    grader: Grader
    permissions: Permissions
    cases: int
    unchecked: int

    def identities(self) -> dict[Side, str]:
        """What the store keeps each side's runs under."""
        identities = {side: version.identity() for side, version in self.versions.items()}
        return {**identities, "old": self.saved.digest} if self.saved else identities

    def secrets(self) -> list[str]:
        own = [secret for version in self.versions.values() for secret in version.secrets()]
        return [*own, *self.grader.secrets()]


def find_target(settings: Settings, warn: Warn) -> Target:
    path = settings.target
    if path.is_file() and settings.dataset.is_dir():
        raise UsageError(
            f"The data set {settings.dataset} is a folder. Name the workflow first, and then one "
            "file of cases."
        )
    if not is_dist(path):
        frozen = load_snapshot(path)
        warn(frozen.warnings)
        return Target(frozen, settings.out or frozen.folder / "dist", None)
    if settings.out:
        raise UsageError(f"{path} is built already, and is evaluated where it is. Remove --out.")
    dist = read_dist(path)
    if dist.release.engine_version != VERSION:
        raise UsageError(
            f"{path} was built by twincast {dist.release.engine_version}, and this is {VERSION}. "
            f"Build it again, or name {path / 'spec.json'} and another folder with --out."
        )
    return Target(dist.frozen, path, dist.release)


def make_plan(settings: Settings, new: Frozen, store: Store, warn: Warn) -> Plan:
    """Also stages the cases in the store."""
    against = settings.against
    saved = read_saved(against) if against and is_saved(against) else None
    old = _read_version(against) if against and not saved else None
    store.stage(read_cases(settings.dataset, new, old.spec if old else None, warn))

    own = standard_of(new.spec)
    earlier = saved.standard if saved else standard_of(old.spec) if old else own
    standard = standard_of(_read_version(settings.judge).spec) if settings.judge else earlier
    # Where a version has this very judge, it has passed it already. To grade only the other one
    # again would hold a judge's own variance against that one, so it is both or neither.
    workflow_criteria = not (same_judge(standard, own) and same_judge(standard, earlier))
    grader = Grader(standard, workflow_criteria=workflow_criteria, environ=os.environ)

    cases, unchecked, scripted = 0, 0, set[str]()
    for cases, (case, _) in enumerate(store.cases(), start=1):
        grader.check(case)
        unchecked += not case.has_checks
        scripted = set(case.tools) if cases == 1 else scripted & case.tools.keys()
    frozens: dict[Side, Frozen] = {"new": new, "old": old} if old else {"new": new}
    versions = {
        side: version_of(frozen, os.environ, scripted, writes=settings.allow_writes)
        for side, frozen in frozens.items()
    }
    is_priced = grader.is_priced() and all(each.is_priced() for each in versions.values())
    if settings.max_cost is not None and not is_priced:
        raise UsageError(
            "--max-cost needs to know what each model costs. Give every model block a "
            "`price: {input: …, output: …}`, in both versions if there are two."
        )
    permissions = Permissions(settings.allow_writes, _functions(settings, new, old))
    return Plan(
        settings=settings,
        versions=versions,
        saved=saved,
        standard=standard,
        workflow_criteria=workflow_criteria,
        inner_judges_differ=own["inner_judges"] != earlier["inner_judges"],
        grader=grader,
        permissions=permissions,
        cases=cases,
        unchecked=unchecked,
    )


def _read_version(path: Path) -> Frozen:
    """A folder that has a workflow stands for that, as it does for the new version."""
    is_source = (path / RELEASE_FILE).exists() and not is_dist(path)
    return load_snapshot(path) if is_source else read_snapshot(path)


def _functions(settings: Settings, new: Frozen, old: Frozen | None) -> dict[str, Any]:
    """From here on, what is printed goes to standard error, as the functions may print."""
    if settings.tools is None:
        return {}
    specs = [each.spec for each in (new, old) if each and host_functions(each.spec)]
    if not specs:
        raise UsageError(f"{new.spec['name']} has no host functions, so leave out --tools.")
    return {
        name: function
        for spec in specs
        for name, function in load_functions(spec, settings.tools).items()
    }
