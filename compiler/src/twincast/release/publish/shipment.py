"""Uploads a set of files that must all be in their registries, and confirms that they are.

Registries share no transaction, so each run asks them what they hold, and uploads the rest.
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
from .receipts import Receipt
from .registry import (
    AcceptedEarlierError,
    ListedFile,
    NotAllowedError,
    PublishError,
    Registry,
    title,
)

_SHORTEST_POLL, _LONGEST_POLL = 1, 30

# `unconfirmed`: its upload failed, which does not prove that it did not arrive.
# `accepted`: the registry took it, and does not list it yet.
State = Literal["unknown", "missing", "unconfirmed", "accepted", "uploaded", "present"]


@dataclass
class ReleaseFile:
    """One file to publish, the registry that it goes to, and how far it has got.

    `listing` is what the registry held under `name` before anything was uploaded. A version that
    `is_dependency` is someone else's, and may have other files beside this one.
    """

    registry: Registry
    name: str
    version: Version
    path: Path
    state: State = "unknown"
    listing: list[ListedFile] = field(default_factory=list)
    is_dependency: bool = False

    @property
    def is_published(self) -> bool:
        return self.state in ("uploaded", "present")

    @property
    def receipt(self) -> Receipt:
        return Receipt(self.registry.address, self.path)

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
    """Uploads what is missing, in order, and stops at the first failure.

    A registry that seems to turn the credentials down goes first. If it does, nothing is out.
    """
    missing = [file for file in files if file.state == "missing"]
    is_signed_in = {each: each.sign_in() for each in dict.fromkeys(it.registry for it in missing)}
    for file in sorted(missing, key=lambda file: is_signed_in[file.registry]):
        file.state = "unconfirmed"
        try:
            file.registry.upload(file.path, file.tag)
        except AcceptedEarlierError:
            file.state = "accepted"
        except NotAllowedError:
            file.state = "missing"
            raise
        else:
            file.state = "uploaded"
            say(f"Uploaded {file.path.name} to {file.registry.kind}.")
        file.receipt.write()


def confirm_uploads(files: list[ReleaseFile], say: Callable[[str], None], minutes: float) -> None:
    """Waits until the registries serve each upload, with the very bytes that were sent."""
    started = time.monotonic()
    sent = [file for file in files if file.state in ("uploaded", "accepted")]
    waiting = [file for file in sent if not _is_out(file)]
    for file in waiting:
        say(f"{file} is accepted, not yet listed. Waiting for up to {minutes:g} minutes.")
    while waiting and (left := minutes * 60 - (time.monotonic() - started)) > 0:
        patience = max(_SHORTEST_POLL, (time.monotonic() - started) / 10)
        time.sleep(min(patience, _LONGEST_POLL, left))
        waiting = [file for file in waiting if not _is_out(file)]
    for file in waiting:
        file.state = "accepted"
    if waiting:
        raise PublishError(f"The wait of {minutes:g} minutes is over.")


def describe_progress(files: list[ReleaseFile]) -> str:
    """The message after a failure: what is published, and what to do about the rest."""
    out = ", ".join(str(file) for file in files if file.is_published)
    rest = ", ".join(str(file) for file in files if not file.is_published)
    states = {file.state for file in files}
    if "accepted" in states and not states & {"unknown", "missing", "unconfirmed"}:
        return (
            f"Out: {out or 'nothing'}.\nAccepted, not yet listed: {rest}.\n"
            "Run the same command again later. It goes on waiting, and uploads nothing twice."
        )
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
        if listed.version == file.version and not (listed.file in file_names or file.is_dependency):
            raise _version_taken(file, listed)
    if _holds(file, file.listing):
        file.state = "present"
    else:
        file.state = "accepted" if file.receipt.exists() else "missing"


def _is_out(file: ReleaseFile) -> bool:
    is_listed = _holds(file, file.registry.files(file.name))
    if is_listed and file.state == "accepted":
        file.state = "present"
    return is_listed


def _holds(file: ReleaseFile, listing: list[ListedFile]) -> bool:
    listed = next((each for each in listing if each.file == file.path.name), None)
    if listed and (published := file.registry.download(listed)) != file.path.read_bytes():
        raise _version_taken(file, listed, _other_interpreters(file.path, published))
    if listed:
        file.receipt.remove()
    return listed is not None


def _version_taken(file: ReleaseFile, listed: ListedFile, reason: str = "") -> PublishError:
    if file.is_dependency:
        return PublishError(
            f"{title(file.registry)} has {listed.file} with other bytes than the bundle's. "
            "Have its owner find out which is the true one."
        )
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
