"""The checks of a workflow's packages before they are uploaded, and after."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path

from packaging.version import Version

from twincast.diagnostics import WorkflowError
from twincast.emit.errors import EmitError, TooNewError
from twincast.emit.evaluation_file import Evaluated, read_evaluation
from twincast.emit.release import Release
from twincast.verify.run.environments.install import ENGINES, install
from twincast.verify.run.environments.installers import InstallError
from twincast.verify.run.environments.processes import run_captured
from twincast_runtime.spec import Spec

from ...emit.reading import read_package
from ..diff import compare
from ..versions import fits, next_version
from .registry import PublishError, title, without_credentials
from .shipment import ReleaseFile

_INSPECT_SECONDS = 120


def check_evaluation(release: Release) -> Evaluated:
    """Refuses a build unless these very packages have passed an evaluation."""
    try:
        evaluated = read_evaluation(release)
    except EmitError as error:
        raise PublishError(str(error)) from None
    command = f"`twincast eval {release.folder} DATASET`"
    if evaluated is None:
        raise PublishError(f"The files in {release.folder} have not been evaluated. Run {command}.")
    if not evaluated.ok:
        cause = f"The files in {release.folder} did not pass their evaluation."
        fix = f"Correct that, and run {command} again."
        raise PublishError("\n".join([cause, *(f"  {each}" for each in evaluated.reasons), fix]))
    if evaluated.passed < evaluated.cases and not evaluated.has_bar:
        raise PublishError(
            f"Only {evaluated.tally()}, and the evaluation did not say how many must. "
            f"Run {command} again, with --min-pass or --against."
        )
    return evaluated


def check_bump(spec: Spec, pair: Sequence[ReleaseFile]) -> str:
    """Refuses a version that is too small for what changed, and otherwise says why it will do.

    It compares with the highest earlier release in either registry. Prereleases promise nothing,
    and are skipped.
    """
    version = Version(spec["version"])
    earlier = [
        (listed, file.registry)
        for file in pair
        for listed in file.listing
        if listed.version < version and not listed.version.is_prerelease
    ]
    if not earlier:
        return "There is no earlier release to compare with."
    # The wheel, if there is one: it takes no process to fetch.
    listed, registry = max(earlier, key=lambda it: (it[0].version, it[0].file.endswith(".whl")))
    try:
        last = read_package(Path(listed.file), registry.download(listed)).frozen.spec
    except (EmitError, WorkflowError) as error:
        cause = f"{listed.file} on {title(registry)} holds no snapshot that twincast can read"
        if fits(listed.version, version, "major"):
            return f"{cause}, and a major version needs no comparison."
        if isinstance(error, TooNewError):
            raise PublishError(f"The last release cannot be compared with. {error}") from None
        least = next_version(listed.version, "major")
        raise PublishError(f"{cause}, so the change is major. Set `version` to {least}.") from None
    difference = compare(last, spec)
    if not difference.fits:
        raise PublishError(f"Since {difference.old_version} on {title(registry)}:\n{difference}")
    return difference.verdict


def fetch_engine(engine: ReleaseFile, folder: Path) -> Path:
    """The engine that an installer would take from the registry, saved in `folder`."""
    for listed in engine.registry.files(engine.name):
        if listed.file == engine.path.name:
            path = folder / listed.file
            path.write_bytes(engine.registry.download(listed))
            return path
    raise PublishError(
        f"The packages require {engine.name} {engine.version}, which {title(engine.registry)} "
        "does not have. Add --with-engine to publish it too, or remove `package.engine`."
    )


def check_installs(
    spec: Spec, release: Release, files: Sequence[Path], root: Path, wheelhouse: Path | None = None
) -> None:
    """Installs the files as a user would, and asks each package what it is."""
    try:
        installed = install(spec["package"], files, root, wheelhouse=wheelhouse)
        for engine in ENGINES:
            command = [*installed.command(engine), "inspect", "--json"]
            finished = run_captured(
                command, _INSPECT_SECONDS, installed.workdir, installed.environment()
            )
            _check_contract(release, engine, finished)
    except (InstallError, subprocess.TimeoutExpired) as error:
        raise PublishError(without_credentials(str(error))) from None


def _check_contract(
    release: Release, engine: str, finished: subprocess.CompletedProcess[str]
) -> None:
    if finished.returncode != 0:
        raise PublishError(f"The {engine} package does not start:\n{finished.stderr.strip()}")
    contract = json.loads(finished.stdout)
    found = f"{contract['spec_digest']} on engine {contract['engine']}"
    expected = f"{release.spec_digest} on engine {release.engine_version}"
    if found != expected:
        raise PublishError(f"The {engine} package runs {found}, and not {expected}.")
