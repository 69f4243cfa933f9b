"""Uploads a set of files that must all be in their registries, and confirms that they are.

Registries share no transaction, so nothing is remembered between runs: each one asks the registries
what they hold, and uploads the rest.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from packaging.version import Version

from ...diagnostics import WorkflowError
from ...emit.carried import carried_digests
from ...emit.errors import EmitError
from ...emit.reading import read_package
from ..versions import npm_tag
from .registry import ListedFile, PublishError, Registry, title

_LISTING_SECONDS = 300
_POLL_SECONDS = 5

# `unconfirmed`: its upload failed, which does not prove that it did not arrive.
State = Literal["unknown", "missing", "unconfirmed", "uploaded", "present"]


@dataclass
class ReleaseFile:
    """One file to publish, the registry that it goes to, and how far it has got.

    `listing` is what the registry held under `name` before anything was uploaded.
    """

    registry: Registry
    name: str
    version: Version
    path: Path
    state: State = "unknown"
    listing: list[ListedFile] = field(default_factory=list)

    @property
    def is_published(self) -> bool:
        return self.state in ("uploaded", "present")

    @property
    def tag(self) -> str:
        return npm_tag(self.version, [each.version for each in self.listing])

    def __str__(self) -> str:
        return f"{self.path.name} on {self.registry.kind}"


def find_published(files: list[ReleaseFile]) -> None:
    """Finds out which files are published already. Refuses a version that holds anything else."""
    problems = []
    for file in files:
        try:
            _look_up(file, {each.path.name for each in files})
        except PublishError as error:
            problems.append(str(error))
    if problems:
        raise PublishError("\n".join(dict.fromkeys(problems)))


def upload_missing(files: list[ReleaseFile], say: Callable[[str], None]) -> None:
    """Uploads what is missing, in order, and stops at the first failure."""
    missing = [file for file in files if not file.is_published]
    for registry in dict.fromkeys(file.registry for file in missing):
        registry.sign_in()
    for file in missing:
        file.state = "unconfirmed"
        file.registry.upload(file.path, file.tag)
        file.state = "uploaded"
        say(f"Uploaded {file.path.name} to {file.registry.kind}.")


def confirm_uploads(files: list[ReleaseFile]) -> None:
    """Waits until the registries serve each upload, with the very bytes that were sent."""
    deadline = time.monotonic() + _LISTING_SECONDS
    for file in (each for each in files if each.state == "uploaded"):
        while not _holds(file, file.registry.files(file.name)):
            if time.monotonic() > deadline:
                raise PublishError(
                    f"{title(file.registry)} took {file.path.name}, but does not list it "
                    f"after {_LISTING_SECONDS} seconds."
                )
            time.sleep(_POLL_SECONDS)


def describe_progress(files: list[ReleaseFile]) -> str:
    """The message after a failure: what is published, and what to do about the rest."""
    out = ", ".join(str(file) for file in files if file.is_published)
    rest = ", ".join(str(file) for file in files if not file.is_published)
    states = {file.state for file in files}
    if not states & {"uploaded", "unconfirmed"}:
        return "Nothing was uploaded." + (f" Already out: {out}." if out else "")
    if not rest:
        return f"Out: {out}.\nRun the same command again to repeat the check."
    return (
        f"Out: {out or 'nothing'}.\nNot confirmed: {rest}.\n"
        "Keep these files, and run the same command again: it uploads only what is missing."
    )


def _look_up(file: ReleaseFile, file_names: set[str]) -> None:
    file.listing = file.registry.files(file.name)
    for listed in file.listing:
        if listed.version == file.version and listed.file not in file_names:
            raise _version_taken(file, listed)
    file.state = "present" if _holds(file, file.listing) else "missing"


def _holds(file: ReleaseFile, listing: list[ListedFile]) -> bool:
    listed = next((each for each in listing if each.file == file.path.name), None)
    if listed and (published := file.registry.download(listed)) != file.path.read_bytes():
        raise _version_taken(file, listed, _other_interpreters(file.path, published))
    return listed is not None


def _version_taken(file: ReleaseFile, listed: ListedFile, reason: str = "") -> PublishError:
    return PublishError(
        f"{title(file.registry)} has this version of {file.name} with other bytes, in "
        f"{listed.file}. {reason}A version is used once: raise `version`, and verify again."
    )


def _other_interpreters(path: Path, published: bytes) -> str:
    """Explains other bytes for the same snapshot: each build of twincast has its own Python."""
    try:
        ours, theirs = read_package(path).frozen, read_package(path, published).frozen
    except (EmitError, WorkflowError):
        return ""
    if ours.digest != theirs.digest:
        return ""
    carried = carried_digests(ours)
    return "".join(
        f"It has the same snapshot, but its interpreter for {language} is {digest} and not "
        f"{carried[language]}, so another build of twincast made it. "
        for language, digest in carried_digests(theirs).items()
        if digest != carried[language]
    )
