"""Publishes a verified build: every check, then the uploads, then the proof that they arrived."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from packaging.version import Version

from twincast.emit import engines
from twincast.emit.release import SPEC_FILE, attestations
from twincast.snapshot import load_snapshot
from twincast.verify.report.verification import Verified
from twincast_runtime.spec import Spec

from ..bundle import install
from .checks import check_bump, check_installs, fetch_engine
from .dependencies import copy_dependencies
from .registry import PublishError, Registry, title
from .shipment import ReleaseFile, confirm_uploads, find_published, upload_missing


@dataclass(kw_only=True)
class Publication:
    """One run of `twincast publish`.

    `files` says how far it got, also after a failure. `work` is an empty folder. The engine's
    tarball goes to `engine_npm`, or must be there. The wheels of `dependencies_from`, which is an
    unpacked bundle, are published too.
    """

    verified: Verified
    pypi: Registry
    npm: Registry
    engine_npm: Registry
    work: Path
    with_engine: bool
    dependencies_from: Path | None
    say: Callable[[str], None]
    files: list[ReleaseFile] = field(default_factory=list)

    def run(self, *, dry_run: bool, wait_minutes: float) -> None:
        release = self.verified.release
        folder = self._copy_verified_files()
        spec = load_snapshot(folder / SPEC_FILE).spec
        version, engine_version = Version(release.version), Version(release.engine_version)
        # npm goes first: its credentials are the ones that cannot be looked for beforehand.
        pair = [
            ReleaseFile(self.npm, release.npm, version, folder / release.tarball_file),
            ReleaseFile(self.pypi, release.pypi, version, folder / release.wheel_file),
        ]
        engine = [
            ReleaseFile(registry, engines.NAME, engine_version, folder / path.name)
            for registry, suffix in ((self.engine_npm, ".tgz"), (self.pypi, ".whl"))
            for path in release.engine_files
            if path.suffix == suffix
        ]
        own = [*engine, *pair] if self.with_engine else pair
        self.files = [*self._dependencies(), *own]

        find_published(self.files)
        if not all(file.is_published for file in pair):
            self.say(check_bump(spec, pair))
        required = [] if self.with_engine else [fetch_engine(each, self.work) for each in engine]
        self._announce(dry_run)
        if dry_run:
            return
        self._check_installs(spec, [*required, *(file.path for file in own)])
        upload_missing(self.files, self.say)
        # Once each registry serves the bytes that were installed, that check holds for its users.
        confirm_uploads(self.files, self.say, wait_minutes)
        self.say(f"Both install, and run {release.spec_digest} on engine {release.engine_version}.")

    def _dependencies(self) -> list[ReleaseFile]:
        if self.dependencies_from is None:
            return []
        return copy_dependencies(self.dependencies_from, self.pypi, self.work / "bundle")

    def _check_installs(self, spec: Spec, files: list[Path]) -> None:
        release = self.verified.release
        wheelhouse = self.dependencies_from and self.work / "bundle" / install.WHEELS
        try:
            check_installs(spec, release, files, self.work / "installed", wheelhouse)
        except PublishError as error:
            if wheelhouse or not (release.folder.resolve().parent / install.MANIFEST).is_file():
                raise
            fix = "If the index lacks the dependencies, add --with-dependencies."
            raise PublishError(f"{error}\n{fix}") from None

    def _copy_verified_files(self) -> Path:
        """Copies the files aside, so that a build meanwhile cannot change what is uploaded."""
        folder = self.work / "verified"
        folder.mkdir()
        for name, content in self.verified.files.items():
            original = self.verified.release.folder / name
            (folder / original.name).write_bytes(content)
            for attestation in attestations(original):
                shutil.copy(attestation, folder)
        return folder

    def _announce(self, dry_run: bool) -> None:
        for file in self.files:
            where = title(file.registry)
            if file.state == "accepted":
                continue
            if file.is_published:
                self.say(f"{file.path.name} is already on {where}.")
                continue
            tag = f", tagged `{file.tag}`" if file.registry is self.npm else ""
            self.say(f"{file.path.name} {'would go' if dry_run else 'goes'} to {where}{tag}.")
