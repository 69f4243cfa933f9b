"""Carries out a verification: gets the files and the scenarios, installs, runs and compares."""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from ..diagnostics import Warn
from ..emit.build import build
from ..emit.errors import EmitError
from ..emit.reading import read_dist
from ..emit.rebuild import rebuild_dist
from ..emit.release import read_built_files, read_release
from ..folders import temporary_folder
from ..phrases import counted
from ..snapshot import Frozen
from .generate.coverage import coverage
from .generate.scenarios import generate
from .generate.shrink import save_difference
from .report.findings import Findings, VerifySettings
from .run.environments.install import Installed, install_release
from .run.environments.installers import InstallError
from .run.observation import Verdict
from .run.route_run import Jitter
from .run.runner import verify_installed
from .run.wire import wire_seed_for
from .scenario import Scenario
from .scenario.load import find_scenarios, load_scenarios
from .scenario.real_servers import real_calls

Progress: TypeAlias = Callable[[str], object]


def verify_workflow(
    frozen: Frozen, out: Path, settings: VerifySettings, progress: Progress, warn: Warn
) -> Findings:
    written = _written(frozen, frozen.folder, settings, warn)
    progress("Building both packages")
    release = build(frozen, out)
    start = Findings(release, read_built_files(release), settings, frozen=frozen)
    return _install_and_run(frozen, start, written, progress)


def verify_dist(dist: Path, settings: VerifySettings, progress: Progress, warn: Warn) -> Findings:
    """Verifies a built folder as it is. The default scenarios are those beside it.

    Code that its snapshot does not build is neither installed nor run.
    """
    release = read_release(dist)
    start = Findings(release, read_built_files(release), settings)
    try:
        rebuilt = rebuild_dist(read_dist(dist))
    except EmitError as error:
        return replace(start, error=str(error))
    if rebuilt.altered:
        return replace(start, error=rebuilt.altered)
    frozen, start = rebuilt.frozen, replace(start, unchecked=rebuilt.unchecked)
    written = _written(frozen, Path(os.path.abspath(dist)).parent, settings, warn)
    return _install_and_run(frozen, replace(start, frozen=frozen), written, progress)


def _written(
    frozen: Frozen, home: Path, settings: VerifySettings, warn: Warn
) -> dict[str, Scenario]:
    """The author's scenarios. There must be some if a path was named or none are generated."""
    read = load_scenarios if settings.scenarios or settings.explore == 0 else find_scenarios
    return read(frozen.spec, settings.scenarios or home / "scenarios", warn)


def _generated(
    frozen: Frozen, written: Mapping[str, Scenario], settings: VerifySettings
) -> dict[str, Scenario]:
    generated = generate(frozen, seed=settings.seed, count=settings.explore, written=written)
    return {name: scenario for name, scenario in generated.items() if name not in written}


def _install_and_run(
    frozen: Frozen, start: Findings, written: Mapping[str, Scenario], progress: Progress
) -> Findings:
    settings = start.settings
    jitter = Jitter(settings.jitter / 1000, settings.seed) if settings.jitter else None
    wire_seed = wire_seed_for(frozen.spec, settings.seed)
    with temporary_folder() as folder:
        progress("Installing both packages")
        try:
            installed = _install(frozen, start, folder)
        except InstallError as error:
            return replace(start, error=str(error))
        progress("Generating scenarios")
        dependencies = installed.dependencies()
        generated = _generated(frozen, written, settings)
        scenarios = {**written, **generated}
        progress(f"Running {counted(len(scenarios), 'scenario')}")
        verdicts = verify_installed(
            frozen, installed, scenarios, scripted=generated, jitter=jitter, wire_seed=wire_seed
        )
        progress("Trying a difference with plain replies")
        verdicts = _tried_plainly(frozen, installed, scenarios, generated, verdicts, jitter)
        progress("Shrinking a difference")
        saved = save_difference(frozen, installed, generated, verdicts, start.release.folder)
    return replace(
        start,
        interpreters=installed.versions,
        dependencies=dependencies,
        wire_seed=wire_seed,
        scenarios=scenarios,
        written=verdicts[: len(written)],
        generated=verdicts[len(written) :],
        saved=saved,
        coverage=coverage(frozen.spec, verdicts),
    )


def _tried_plainly(
    frozen: Frozen,
    installed: Installed,
    scenarios: Mapping[str, Scenario],
    scripted: Container[str],
    verdicts: list[Verdict],
    jitter: Jitter | None,
) -> list[Verdict]:
    """Runs the scenarios that differ again with no wire shapes, to see whether those are the cause.

    One that broke a route is left out, since each hang is a long wait. So is one that may reach a
    real server, which is promised one call from each route.
    """
    suspects = {
        each.name: scenarios[each.name]
        for each in verdicts
        if each.wire
        and all(problem.kind != "route" for problem in each.problems)
        and (each.name in scripted or not _reaches_a_server(frozen, scenarios[each.name]))
    }
    if not suspects:
        return verdicts
    tried = verify_installed(frozen, installed, suspects, scripted=scripted, jitter=jitter)
    agree = {each.name: each.packages_agree for each in tried}
    return [
        replace(each, wire=each.wire and each.wire._replace(is_cause=agree.get(each.name)))
        for each in verdicts
    ]


def _reaches_a_server(frozen: Frozen, scenario: Scenario) -> bool:
    return any(real_calls(frozen.spec, turn) for turn in scenario.turns())


def _install(frozen: Frozen, start: Findings, folder: Path) -> Installed:
    package, settings = frozen.spec["package"], start.settings
    return install_release(
        package, start.release, start.files, folder, python=settings.python, node=settings.node
    )
