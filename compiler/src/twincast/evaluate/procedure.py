"""Carries out an evaluation: plans, installs, makes the runs and keeps the outcome."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path

from twincast_runtime.host import UsageError

from ..diagnostics import Warn
from ..emit.build import build
from ..emit.evaluation_file import EVALUATION_FILE
from ..emit.release import RELEASE_FILE, Release, hash_files, read_built_files, read_release
from ..folders import read_present, temporary_folder, write_files
from ..verify.run.environments.install import Installed, install_release
from ..verify.run.environments.installers import InstallError
from ..verify.run.environments.processes import first_error
from ..verify.run.routes.source import start_interpreters
from .plan import Plan, Target, find_target, make_plan
from .progress import displaying
from .records import Evaluation
from .results import case_results
from .runner import Runner
from .running.pair import started_pair
from .saved import save
from .settings import Settings
from .store import Side, open_store
from .summary import ExitCode, conclude

_PREVIOUS = "previous"


@contextmanager
def evaluate(settings: Settings, warn: Warn) -> Iterator[tuple[Evaluation, ExitCode]]:
    """The evaluation's results can be read until the block ends."""
    target = find_target(settings, warn)
    with open_store(target.folder) as store:
        # Loading host functions diverts standard output. This puts it back for the report.
        with redirect_stdout(sys.stdout), temporary_folder() as scratch:
            plan = make_plan(settings, target.frozen, store, warn)
            store.begin(fresh=settings.fresh)
            if plan.saved:
                store.take_saved(plan.saved.digest, plan.saved.runs())
            runner = Runner(plan, store)
            if kept := runner.meter.outcomes.total():
                _say(f"Going on from {kept} finished runs. --fresh would begin anew.")
            release = target.release or build(target.frozen, scratch / "new")
            files = read_built_files(release)
            _run(plan, runner, _install(plan, release, files, scratch))

        results = partial(case_results, plan, store)
        summary, code, is_finished = conclude(plan, results(), hash_files(files), runner.stopped)
        evaluation = Evaluation(summary, results, str(settings.target))
        _keep(evaluation, target, settings.against)
        yield evaluation, code
        if is_finished:
            store.finish()


def _install(
    plan: Plan, new: Release, files: dict[str, bytes], scratch: Path
) -> dict[Side, Installed]:
    """The old snapshot is built again, so that the versions differ in nothing but the workflow."""
    _say("Installing the packages.")
    installed = {}
    for side, version in plan.versions.items():
        release = new if side == "new" else build(version.frozen, scratch / side)
        built = files if side == "new" else read_built_files(release)
        folder = scratch / f"installed-{side}"
        folder.mkdir()
        try:
            installed[side] = install_release(
                version.frozen.spec["package"], release, built, folder
            )
        except InstallError as error:
            raise UsageError(str(error)) from error
        start_interpreters(version.frozen)
    return installed


def _run(plan: Plan, runner: Runner, installed: dict[Side, Installed]) -> None:
    async def run() -> None:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(plan.grader.aclose)
            pairs = {
                side: await stack.enter_async_context(
                    started_pair(version, installed[side], plan.permissions, os.environ)
                )
                for side, version in plan.versions.items()
            }
            await runner.run(pairs, stack.enter_context(displaying(runner.meter)).refresh)

    try:
        asyncio.run(run())
    except BaseExceptionGroup as group:
        error = first_error(group)
        raise error from error.__cause__


def _keep(evaluation: Evaluation, target: Target, against: Path | None) -> None:
    """Writes the build and its record, unless they failed against what is in that very folder.

    Otherwise the same command would next compare the failed version with itself, and pass.
    """
    folder, summary = target.folder, evaluation.summary
    if against and folder.samefile(against if against.is_dir() else against.parent):
        if not summary["ok"]:
            summary["notes"].append(f"{folder} still holds the old version, and was not changed.")
            return
        if (
            summary["old"]["spec_digest"] != summary["spec_digest"]
            or against.name == EVALUATION_FILE
        ):
            _set_aside(folder)
            summary["notes"].append(f"The old version was copied to {folder / _PREVIOUS}.")
    if target.release is None:
        summary["files"] = hash_files(read_built_files(build(target.frozen, folder)))
    save(evaluation, folder)


def _set_aside(folder: Path) -> None:
    built = read_built_files(read_release(folder)) if (folder / RELEASE_FILE).exists() else {}
    write_files(folder / _PREVIOUS, built | read_present(folder, [EVALUATION_FILE]))


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
